// The call was left long ago, and later calls are still seen.
// error: double-free allocator=jumpy
// error: crash allocator=heap
// status: 134
// pool: name = "jumpy"
// pool: alloc = "get_or_jump(pool, size)"
// pool: free = "slab_put(pool, ptr)"
#include <setjmp.h>

#include "slab.h"

static struct Slab slab;
static jmp_buf recovery;

HOOKABLE static void* get_or_jump(struct Slab* pool, size_t size) {
  if (size > SlabSlotSize) longjmp(recovery, 1);
  return take_slot(pool, size);
}

NOINLINE static void deeper(void) {
  void* item = get_or_jump(&slab, 8);  // @alloc
  slab_put(&slab, item);               // @free
  slab_put(&slab, item);               // @bad-free
}

int main(void) {
  for (volatile int round = 0; round < 1000; ++round) {
    if (setjmp(recovery) == 0) get_or_jump(&slab, 1000);
  }
  deeper();
  if (setjmp(recovery) == 0) get_or_jump(&slab, 1000);
  abort();  // @call
}
