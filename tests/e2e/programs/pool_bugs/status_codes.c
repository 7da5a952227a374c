// A call that failed changes nothing: neither the pointer that it left in place, nor a block that it kept.
// error: double-free allocator=coded count=1 size=16
// pool: name = "coded"
// pool: alloc = "coded_get(*ptr, size) -> 0"
// pool: free = "coded_put(ptr, _) -> true"
#include <stdbool.h>

#include "slab.h"

static struct Slab slab;

HOOKABLE static int coded_get(void** slot, size_t size) {
  if (size > SlabSlotSize) return -1;
  *slot = take_slot(&slab, size);
  return 0;
}

HOOKABLE static bool coded_put(void* slot, bool is_busy) {
  if (!is_busy) return_slot(&slab, slot);
  return !is_busy;
}

int main(void) {
  void* item = NULL;
  CHECK(coded_get(&item, 16) == 0);  // @alloc
  CHECK(!coded_put(item, true));
  CHECK(coded_put(item, false));  // @free
  CHECK(coded_get(&item, 9999) == -1);
  coded_put(item, false);  // @bad-free
}
