// Checks of guard bytes and of freed blocks must not fault on pages that the program has protected.
#include <sys/mman.h>

#include "support.h"

int main(void) {
  const size_t page = getpagesize();
  char* stack = aligned_alloc(page, 4 * page);
  CHECK(mprotect(stack, page, PROT_NONE) == 0);
  churn(10000);
  CHECK(mprotect(stack, page, PROT_READ | PROT_WRITE) == 0);
  free(stack);

  CHECK(mprotect(valloc(page), page, PROT_NONE) == 0);
  CHECK(mprotect(pvalloc(100), page, PROT_NONE) == 0);
  char* secret = memalign(page, 64 * page - 100);
  CHECK(mprotect(secret + 63 * page, page - 100, PROT_NONE) == 0);
}
