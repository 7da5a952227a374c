// That copy runs inside a call that is seen, so the second free is known to be one, and is skipped.
// flags: -gdwarf-4
// pool: name = "growing"
// pool: alloc = "growing_get(size)"
// pool: realloc = "growing_resize(ptr, size)"
// pool: free = "slab_put(_, ptr)"
// error: double-free allocator=growing
// prints: 1 idle
#include "slab.h"

static struct Slab slab;

INLINED void* growing_get(size_t size) { return take_slot(&slab, size); }
HOOKABLE static void* growing_resize(void* slot, size_t size) { return slot ? slot : growing_get(size); }

int main(void) {
  void* line = OPAQUE(&growing_get)(8);  // @alloc
  slab_put(&slab, line);                 // @free
  slab_put(&slab, line);                 // @bad-free
  printf("%d idle\n", slab.idle_count);
}
