// The second free is refused, so the pool does not hand the slot out twice.
// error: double-free allocator=slab size=40
// says: from the pool "slab"
// seen: slab calls=5 unknown_frees=0
// prints: still sound
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;

int main(void) {
  void* packet = slab_get(&slab, 40);  // @alloc by=slab_get
  slab_put(&slab, packet);             // @free by=slab_put
  slab_put(&slab, packet);             // @bad-free
  CHECK(slab_get(&slab, 8) != slab_get(&slab, 8));
  puts("still sound");
}
