// Each bug passes two allocators and is one finding.
// error: double-free
// error: invalid-free where=interior
// error: overflow
// pool: name = "counted"
// pool: alloc = "counted_get(size)"
// pool: free = "counted_put(ptr)"
#include "slab.h"

static volatile int live;

HOOKABLE static void* counted_get(size_t size) {
  ++live;
  return malloc(size);
}

HOOKABLE static void counted_put(void* block) {
  --live;
  free(block);
}

int main(void) {
  char* twice = counted_get(10);
  counted_put(twice);
  counted_put(twice);  // @bad-free
  char* advanced = counted_get(20);
  counted_put(advanced + 4);  // @bad-free
  char* overrun = counted_get(30);
  overrun[30] = 'x';
  counted_put(overrun);
}
