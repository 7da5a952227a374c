// The slot lies in a heap block, but the pool's is the one that explains the pointer.
// error: mismatched-free detail=wrong-allocator size=24
// options: --pools "$SLAB"
#include "slab.h"

int main(void) {
  struct Slab* slab = calloc(1, sizeof(*slab));
  slab_get(slab, 8);
  void* letter = slab_get(slab, 24);  // @alloc by=slab_get
  free(letter);                       // @bad-free by=free
}
