// The free is skipped, so the slot has only one next owner.
// library: -g0
// pool: name = "exported"
// pool: alloc = "open_get(size)"
// pool: free = "open_put(ptr)"
// error: double-free allocator=exported count=1
// prints: apart
#include "slab.h"

#ifdef LIBRARY
static struct Slab slab;

HOOKABLE void* open_get(size_t size) { return take_slot(&slab, size); }
HOOKABLE void open_put(void* slot) { return_slot(&slab, slot); }
#else
void* open_get(size_t size);
void open_put(void* slot);

int main(void) {
  void* message = open_get(8);  // @alloc
  open_put(message);            // @free
  open_put(message);            // @bad-free
  void* first = open_get(8);
  void* second = open_get(8);
  puts(first == second ? "shared" : "apart");
  open_put(first);
  open_put(second);
}
#endif
