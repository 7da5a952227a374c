// pool: name = "bump"
// pool: alloc = "bump_take(size)"
// pool: free = "bump_give(ptr)"
#include "slab.h"

static char arena[256];
static size_t used;
static int given;

HOOKABLE static void* bump_take(size_t size) { return &arena[(used += size) - size]; }
HOOKABLE static void bump_give(void* block) { given += block != NULL; }

int main(void) {
  void* empty = bump_take(0);
  void* full = bump_take(32);
  bump_give(empty);
  bump_give(full);
  printf("%d given\n", given);
}
