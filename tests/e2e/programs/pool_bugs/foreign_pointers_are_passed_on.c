// Large blocks are the heap's, which finds their bugs.
// error: double-free allocator=heap size=1000
// pool: name = "small"
// pool: alloc = "slab_get(_, size)"
// pool: free = "any_put(ptr)"
// pool: passes_foreign = true
#include "slab.h"

static struct Slab slab;

HOOKABLE static void any_put(void* block) {
  if ((size_t)((char*)block - slab.slots[0]) < sizeof(slab.slots)) {
    return_slot(&slab, block);
  } else {
    free(block);
  }
}

int main(void) {
  any_put(slab_get(&slab, 10));
  any_put(malloc(500));
  void* large = malloc(1000);  // @alloc
  any_put(large);
  any_put(large);
}
