// The second block ends unseen, and so looks like a leak.
// options: --leaks
// pool: name = "partial"
// pool: alloc = "slab_get(_, size)"
// pool: free = "partial_put(ptr)"
#include "slab.h"

static struct Slab slab;

INLINED void partial_put(void* slot) { return_slot(&slab, slot); }

int main(void) {
  OPAQUE (&partial_put)(slab_get(&slab, 8));
  partial_put(slab_get(&slab, 8));
}
