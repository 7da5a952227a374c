// Every kind of free that looks bad when the calls before it went unseen.
// flags: -g0
// pool: name = "partial"
// pool: alloc = "partial_get(pool, size)"
// pool: free = "slab_put(pool, ptr)"
// note: double-free allocator=partial
// note: mismatched-free allocator=partial
// note: invalid-free allocator=partial where=interior
#include "slab.h"

static struct Slab first, second;

INLINED void* partial_get(struct Slab* slab, size_t size) { return take_slot(slab, size); }

int main(void) {
  slab_put(&first, OPAQUE(&partial_get)(&first, 8));
  slab_put(&first, partial_get(&first, 8));

  char* slot = OPAQUE(&partial_get)(&first, 64);
  return_slot(&second, slot);
  slab_put(&second, partial_get(&second, 8));
  return_slot(&second, slot + 32);
  slab_put(&second, partial_get(&second, 8));
  printf("%d and %d idle\n", first.idle_count, second.idle_count);
}
