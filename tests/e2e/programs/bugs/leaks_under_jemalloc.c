// jemalloc's caches, tables and free blocks point to all of these. One that only a live block holds is no
// leak.
// flags: -l:libjemalloc.so.2
// options: --leaks
// warning: leak size=48 count=100
// warning: leak size=5000 count=10
// warning: leak size=3000000 count=1
#include "leak_support.h"

static void** volatile kept;

static void lose(void) {
  churn(10000);
  for (int index = 0; index < OPAQUE(100); ++index) (void)OPAQUE(malloc(48));   // @alloc
  for (int index = 0; index < OPAQUE(10); ++index) (void)OPAQUE(malloc(5000));  // @alloc
  (void)OPAQUE(malloc(3000000));                                                // @alloc
  kept = malloc(sizeof *kept);
  *kept = malloc(64);
}

int main(void) { run_deep(lose); }
