// Each slot first comes to the pool through its free.
// pool: name = "seeded"
// pool: alloc = "slab_get(pool, size)"
// pool: free = "slab_put(pool, ptr)"
// absent: invalid-free
#include "slab.h"

static struct Slab slab;

int main(void) {
  for (slab.used = 0; slab.used < SlabSlots; ++slab.used) slab_put(&slab, slab.slots[slab.used]);
  slab_put(&slab, slab_get(&slab, 8));
  printf("%d idle\n", slab.idle_count);
}
