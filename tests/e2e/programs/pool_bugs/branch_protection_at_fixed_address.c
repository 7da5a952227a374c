// The functions begin with endbr64, lie in the lowest megabytes, and are called through pointers.
// error: double-free allocator=slab
// flags: -fcf-protection=full -fno-pie -no-pie
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;

int main(void) {
  void* item = OPAQUE(&slab_get)(&slab, 48);  // @alloc
  OPAQUE (&slab_put)(&slab, item);            // @free
  OPAQUE (&slab_put)(&slab, item);            // @bad-free
}
