// The parser frees its input when it fails, and so does its caller.
// error: double-free count=1 size=48 allocator=heap
// prints: went on
// end: exit 0
#include "support.h"

NOINLINE static char* read_request(void) {
  return malloc(48);  // @alloc in=read_request by=malloc
}

NOINLINE static void parse(char* request) {
  free(request);  // @free in=parse by=free
}

int main(void) {
  char* request = read_request();  // @alloc in=main
  parse(request);                  // @free in=main
  free(request);                   // @bad-free in=main by=free
  puts("went on");
}
