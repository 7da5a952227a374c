// note: double-free allocator=partial
// says: bypass its hooks
// seen: partial calls=4
// pool: name = "partial"
// pool: alloc = "slab_get(pool, size)"
// pool: free = "slab_put(pool, ptr)"
// pool: inlined = true
#include "slab.h"

static struct Slab slab;

int main(void) {
  void* seen = slab_get(&slab, 8);
  slab_put(&slab, take_slot(&slab, 8));
  slab_put(&slab, seen);
  slab_put(&slab, take_slot(&slab, 8));
  printf("%d idle\n", slab.idle_count);
}
