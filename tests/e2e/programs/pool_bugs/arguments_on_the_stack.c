// Floating-point arguments do not count as positions, and the seventh of the others is on the stack.
// error: double-free allocator=wide size=72
// pool: name = "wide"
// pool: alloc = "wide_get(_, _, _, _, _, _, pool, size, _)"
// pool: free = "wide_put(_, _, _, _, _, _, _, ptr, pool)"
#include "slab.h"

static struct Slab slab;

HOOKABLE static void* wide_get(long a, long b, long c, long d, long e, long f, struct Slab* pool, size_t size,
                               long g, double share, float weight) {
  CHECK(a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && f == 6 && g == 7 && share == 0.5 && weight == 2);
  return take_slot(pool, size);
}

HOOKABLE static void wide_put(long a, long b, long c, long d, long e, long f, long g, void* slot,
                              struct Slab* pool) {
  CHECK(a + b + c + d + e + f + g == 28);
  return_slot(pool, slot);
}

int main(void) {
  void* item = wide_get(1, 2, 3, 4, 5, 6, &slab, 72, 7, 0.5, 2);  // @alloc
  wide_put(1, 2, 3, 4, 5, 6, 7, item, &slab);                     // @free
  wide_put(1, 2, 3, 4, 5, 6, 7, item, &slab);                     // @bad-free
}
