// error: double-free count=1 size=20
// prints: went on
#include "support.h"

int main(void) {
  char* line = malloc(20);     // @alloc
  free(line);                  // @free
  OPAQUE(realloc(line, 200));  // @bad-free by=realloc
  puts("went on");
}
