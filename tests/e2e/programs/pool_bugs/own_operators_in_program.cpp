// error: double-free allocator=heap size=4
// seen: own-new
#include "slab.h"

static Slab slab;

HOOKABLE void* operator new(size_t size) { return take_slot(&slab, size); }
HOOKABLE void operator delete(void* slot) noexcept { return_slot(&slab, slot); }
HOOKABLE void operator delete(void* slot, size_t) noexcept { operator delete(slot); }

int main() {
  int* count = OPAQUE(new int);  // @alloc
  delete OPAQUE(count);          // @free
  delete OPAQUE(count);          // @bad-free
}
