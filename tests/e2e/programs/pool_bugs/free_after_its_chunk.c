// error: double-free allocator=slab detail=ended-in-bulk
// options: --pools "$SLAB"
#include "slab.h"

int main(void) {
  struct Slab* slab = calloc(1, sizeof(*slab));
  slab_get(slab, 16);
  void* node = slab_get(slab, 16);  // @alloc
  free(slab);                       // @free by=free
  slab_put(slab, node);             // @bad-free
}
