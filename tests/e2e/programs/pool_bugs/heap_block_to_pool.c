// error: mismatched-free detail=wrong-allocator size=24
// says: two different allocators
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;

int main(void) {
  slab_put(&slab, slab_get(&slab, 8));
  void* letter = malloc(24);  // @alloc by=malloc
  slab_put(&slab, letter);    // @bad-free by=slab_put
}
