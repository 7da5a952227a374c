// At -O2, gcc makes copies of these functions without their constant and unused arguments.
// pool: name = "cloned"
// pool: alloc = "cloned_get(pool, _, size)"
// pool: free = "cloned_put(pool, _, ptr)"
#include "slab.h"

static struct Slab slab;

NOINLINE static void* cloned_get(struct Slab* pool, int unused, size_t size) { return take_slot(pool, size); }
NOINLINE static void cloned_put(struct Slab* pool, int unused, void* slot) { return_slot(pool, slot); }

int main(void) {
  for (int round = 0; round < OPAQUE(10); ++round) {
    void* item = cloned_get(&slab, 0, 8 + round);
    cloned_put(&slab, 0, item);
  }
  churn(1);
  printf("%d of %d idle\n", slab.idle_count, slab.used);
}
