// flags: -l:libjemalloc.so.2
#include "support.h"

void* mallocx(size_t size, int flags);
void* rallocx(void* block, size_t size, int flags);
size_t sallocx(const void* block, int flags);
void sdallocx(void* block, size_t size, int flags);

int main(void) {
  for (size_t size = 8; size < 20000; size += 8) {
    char* block = malloc(size);
    memset(block, 1, sallocx(block, 0));
    sdallocx(block, size, 0);
    free(mallocx(size, 0));
    free(rallocx(malloc(size), size * 2, 0));
    sdallocx(realloc(mallocx(size, 0), size + 100), size + 100, 0);
  }
}
