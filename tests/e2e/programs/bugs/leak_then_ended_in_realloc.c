// The signal comes when the growing block's bytes belong to no live block.
// options: --leaks
// warning: leak count=1 size=48
// status: 142
#include "leak_support.h"

static void lose(void) {
  (void)OPAQUE(malloc(48));  // @alloc
}

int main(void) {
  run_deep(lose);
  ualarm(5000, 0);
  static void* volatile table;
  for (size_t round = 0;; ++round) table = realloc(table, 2000 + round * 7919 % 300000);
}
