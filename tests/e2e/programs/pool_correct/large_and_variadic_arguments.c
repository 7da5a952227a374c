// A structure passed by value, doubles beyond the registers, and a result in two registers.
// seen: roomy calls=2
// pool: name = "roomy"
// pool: alloc = "roomy_get(size)"
// pool: free = "roomy_put(ptr)"
#include <stdarg.h>

#include "slab.h"

struct Hints {
  long values[12];
};

struct Span {
  void* data;
  size_t size;
};

static struct Slab slab;

HOOKABLE static struct Span roomy_get(size_t size, struct Hints hints) {
  for (int index = 0; index < 12; ++index) CHECK(hints.values[index] == index);
  return (struct Span){take_slot(&slab, size), size};
}

HOOKABLE static double roomy_put(void* slot, int count, ...) {
  va_list costs;
  va_start(costs, count);
  double sum = 0;
  while (count-- > 0) sum += va_arg(costs, double);
  va_end(costs);
  return_slot(&slab, slot);
  return sum;
}

int main(void) {
  const struct Span span = roomy_get(33, (struct Hints){{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}});
  CHECK(span.size == 33);
  CHECK(roomy_put(span.data, 10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.) == 55);
}
