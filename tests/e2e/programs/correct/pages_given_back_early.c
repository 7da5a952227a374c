// madvise rounds the length up, so it zeroes the rest of the block's last page too.
#include <sys/mman.h>

#include "support.h"

int main(void) {
  const size_t page = getpagesize();
  for (size_t pages = 1; pages < 600; pages *= 2) {
    char* block = pvalloc(pages * page - 100);
    CHECK(madvise(memset(block, 1, pages * page), pages * page - 100, MADV_DONTNEED) == 0);
    free(block);
  }
}
