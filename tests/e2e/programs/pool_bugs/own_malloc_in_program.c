// error: double-free allocator=heap size=60
// error: invalid-free allocator=heap where=interior
// seen: own-malloc
#include "bump_malloc.h"

int main(void) {
  char* row = calloc(6, 10);         // @alloc
  char* longer = realloc(row, 100);  // @free
  free(row);                         // @bad-free
  char* aligned = NULL;
  posix_memalign((void**)&aligned, 64, 32);  // @alloc
  free(aligned + 8);                         // @bad-free
  free(aligned);
  free(longer);
}
