// error: double-free allocator=inline-slab size=24
// error: mismatched-free allocator=inline-slab detail=wrong-instance
// seen: inline-slab calls=5
#include "slab.h"
#include "whofreed.h"

static struct Slab slab, other;

int main(void) {
  void* item = take_slot(&slab, 24);
  whofreed_alloc("inline-slab", &slab, item, 24);     // @alloc
  CHECK(whofreed_free("inline-slab", &slab, item));   // @free
  CHECK(!whofreed_free("inline-slab", &slab, item));  // @bad-free
  item = take_slot(&slab, 8);
  whofreed_alloc("inline-slab", &slab, item, 8);  // @alloc
  whofreed_free("inline-slab", &other, item);     // @bad-free
}
