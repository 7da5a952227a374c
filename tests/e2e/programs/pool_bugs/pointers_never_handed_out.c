// error: invalid-free allocator=slab where=interior
// error: invalid-free allocator=slab where=stack
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;

int main(void) {
  char local[32];
  char* line = slab_get(&slab, 100);  // @alloc
  slab_put(&slab, line + 10);         // @bad-free
  slab_put(&slab, local);             // @bad-free
  slab_put(&slab, line);
}
