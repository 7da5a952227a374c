// The exception was dealt with, so the pool has nothing to do with the abort.
// error: crash allocator=heap
// status: 134
// says: died of SIGABRT.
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
  try {
    checked_get(&slab, 1000);
  } catch (int) {
    puts("too large");
  }
  abort();  // @call
}
