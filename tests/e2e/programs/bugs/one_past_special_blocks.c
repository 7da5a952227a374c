// error: overflow size=1048576
// error: overflow size=4096
// error: overflow size=21
// error: overflow size=90
// error: overflow size=11
#include "support.h"

NOINLINE static char* overrun(char* block, size_t size) {
  block[size] = 0;
  return block;
}

int main(void) {
  free(overrun(malloc(1 << 20), 1 << 20));         // @alloc
  free(overrun(aligned_alloc(4096, 4096), 4096));  // @alloc
  free(overrun(calloc(3, 7), 21));                 // @alloc
  free(overrun(realloc(malloc(100), 90), 90));     // @alloc by=realloc
  char* grown_too_late = overrun(malloc(11), 11);  // @alloc
  free(realloc(grown_too_late, 12));
}
