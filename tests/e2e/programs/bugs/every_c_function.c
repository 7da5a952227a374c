// Each way to get a block is watched, also from inside the C library.
// error: double-free findings=13 count=1
#include "support.h"

void* __libc_malloc(size_t size);
void __libc_free(void* block);

#define FREE_TWICE(allocate) \
  {                          \
    void* twice = allocate;  \
    __libc_free(twice);      \
    free(twice);             \
  }

int main(void) {
  FREE_TWICE(malloc(10))                 // @alloc by=malloc @free @bad-free
  FREE_TWICE(calloc(3, 10))              // @alloc by=calloc @free @bad-free
  FREE_TWICE(realloc(malloc(1), 5000))   // @alloc by=realloc @free @bad-free
  FREE_TWICE(reallocarray(NULL, 4, 10))  // @alloc @free @bad-free
  FREE_TWICE(memalign(64, 10))           // @alloc by=memalign @free @bad-free
  FREE_TWICE(aligned_alloc(256, 256))    // @alloc by=aligned_alloc @free @bad-free
  FREE_TWICE(valloc(10))                 // @alloc by=valloc @free @bad-free
  FREE_TWICE(pvalloc(10))                // @alloc by=pvalloc @free @bad-free
  FREE_TWICE(__libc_malloc(10))          // @alloc @free @bad-free
  FREE_TWICE(strdup("text"))             // @alloc @free @bad-free
  FREE_TWICE(realpath("/", NULL))        // @alloc @free @bad-free
  void* block = NULL;
  posix_memalign(&block, 128, 10);  // @alloc by=posix_memalign
  FREE_TWICE(block)                 // @free @bad-free
  char* text = NULL;
  asprintf(&text, "%d", 7);  // @alloc
  FREE_TWICE(text)           // @free @bad-free
}
