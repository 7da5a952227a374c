// Reading past a fiber's stack faults, and so does reading one that is gone.
#include <sys/mman.h>
#include <ucontext.h>

#include "support.h"

static ucontext_t scheduler;

NOINLINE static void nest(int levels) {
  if (levels > 0) nest(levels - 1);
  churn(5);
}

static void* schedule(void* unused) {
  const size_t page = getpagesize();
  for (int turn = 0; turn < 200; ++turn) {
    const size_t size = (4 + turn % 5) * page;
    char* area = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(area + page, size, PROT_READ | PROT_WRITE) == 0);
    ucontext_t fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = area + page, .ss_size = size};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, (void (*)(void))nest, 1, turn % 30);
    swapcontext(&scheduler, &fiber);
    munmap(area, size + 2 * page);
  }
  return NULL;
}

int main(void) {
  schedule(NULL);
  in_thread(schedule, NULL);
}
