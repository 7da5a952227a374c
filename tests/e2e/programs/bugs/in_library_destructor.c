// A linked library's destructor runs after that of a preloaded one.
// library:
// error: double-free count=1
// error: overflow size=8
#include "support.h"

#ifdef LIBRARY
char* cache;
static char* label;

__attribute__((constructor)) static void start_up(void) {
  cache = malloc(30);  // @alloc
  label = malloc(8);   // @alloc
}

__attribute__((destructor)) static void shut_down(void) {
  free(cache);  // @bad-free in=shut_down
  strcpy(label, "finished");
}
#else
extern char* cache;

int main(void) {
  free(cache);  // @free
}
#endif
