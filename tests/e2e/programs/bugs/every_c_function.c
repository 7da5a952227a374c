// Each way to get a block is watched, also from inside the C library.
// error: double-free findings=13 count=1
#include "support.h"

void* __libc_malloc(size_t size);
void __libc_free(void* block);

NOINLINE static void free_twice(void* block) {
  __libc_free(block);  // @free
  free(block);         // @bad-free
}

int main(void) {
  free_twice(malloc(10));                 // @alloc by=malloc
  free_twice(calloc(3, 10));              // @alloc by=calloc
  free_twice(realloc(malloc(1), 5000));   // @alloc by=realloc
  free_twice(reallocarray(NULL, 4, 10));  // @alloc
  free_twice(memalign(64, 10));           // @alloc by=memalign
  free_twice(aligned_alloc(256, 256));    // @alloc by=aligned_alloc
  free_twice(valloc(10));                 // @alloc by=valloc
  free_twice(pvalloc(10));                // @alloc by=pvalloc
  free_twice(__libc_malloc(10));          // @alloc
  free_twice(strdup("text"));             // @alloc
  free_twice(realpath("/", NULL));        // @alloc
  void* block = NULL;
  posix_memalign(&block, 128, 10);  // @alloc by=posix_memalign
  free_twice(block);
  char* text = NULL;
  asprintf(&text, "%d", 7);  // @alloc
  free_twice(text);
}
