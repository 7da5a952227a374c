// The upper halves of the registers hold rubbish, as the ABI allows.
// error: double-free allocator=table size=120
// pool: name = "table"
// pool: alloc = "table_get(float, count32, size32)"
// pool: free = "slab_put(_, ptr)"
#include "slab.h"

static struct Slab slab;

HOOKABLE static void* table_get(double load, unsigned rows, unsigned width) {
  CHECK(load == 0.75);
  return take_slot(&slab, rows * width);
}

int main(void) {
  const DEDUCED get = OPAQUE((void* (*)(double, uint64_t, uint64_t))table_get);
  void* table = get(0.75, 0xdead0000000a, 0xbeef0000000c);  // @alloc
  slab_put(&slab, table);                                   // @free
  slab_put(&slab, table);                                   // @bad-free
}
