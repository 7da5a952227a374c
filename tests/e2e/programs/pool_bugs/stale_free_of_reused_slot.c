// The stale free looks legal, and the slot's new owner gets the blame.
// error: double-free allocator=slab
// says: the first free may be the stale one
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;

int main(void) {
  void* old = slab_get(&slab, 16);    // @previous-alloc
  slab_put(&slab, old);               // @previous-free
  void* fresh = slab_get(&slab, 32);  // @alloc
  slab_put(&slab, old);               // @free
  slab_put(&slab, fresh);             // @bad-free
}
