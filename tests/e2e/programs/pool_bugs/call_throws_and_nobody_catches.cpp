// With no handler, the process ends before anything is unwound.
// error: crash allocator=strict
// status: 134
// pool: name = "strict"
// pool: alloc = "checked_get(pool, size)"
// pool: free = "slab_put(pool, ptr)"
#include "slab.h"

static Slab slab;

HOOKABLE void* checked_get(Slab* pool, size_t size) {
  if (size > SlabSlotSize) throw 1;
  return take_slot(pool, size);
}

int main() {
  checked_get(&slab, 1000);  // @call by=checked_get
}
