// The shim does not see the block that holds the only pointer.
// flags: -l:libjemalloc.so.2
// options: --leaks
#include "leak_support.h"

void* mallocx(size_t size, int flags);

static void** volatile kept;

static void keep(void) {
  kept = mallocx(sizeof *kept, 0);
  *kept = malloc(64);
}

int main(void) { run_deep(keep); }
