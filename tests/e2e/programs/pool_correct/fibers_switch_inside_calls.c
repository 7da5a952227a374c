// Calls on one thread end in another order than they began.
// seen: yielding calls=4 unknown_frees=0
// pool: name = "yielding"
// pool: alloc = "yielding_get(size, _, _)"
// pool: free = "slab_put(_, ptr)"
#include <ucontext.h>

#include "slab.h"

static struct Slab slab;
static ucontext_t home, fiber;
static char fiber_stack[1 << 16];

HOOKABLE static void* yielding_get(size_t size, ucontext_t* self, ucontext_t* next) {
  swapcontext(self, next);
  return take_slot(&slab, size);
}

static void work(void) { slab_put(&slab, yielding_get(16, &fiber, &home)); }

int main(void) {
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = fiber_stack, .ss_size = sizeof(fiber_stack)};
  fiber.uc_link = &home;
  makecontext(&fiber, work, 0);
  void* item = yielding_get(8, &home, &fiber);
  swapcontext(&home, &fiber);
  slab_put(&slab, item);
  printf("%d idle\n", slab.idle_count);
}
