// error: double-free count=1
#include <ucontext.h>

#include "support.h"

static ucontext_t scheduler;
static ucontext_t fiber;
static void* job;

static void run_job(void) {
  job = malloc(72);  // @alloc in=run_job
  swapcontext(&fiber, &scheduler);
  free(job);  // @bad-free in=run_job
}

int main(void) {
  static char stack[1 << 15];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, run_job, 0);
  swapcontext(&scheduler, &fiber);
  free(job);  // @free in=main
  swapcontext(&scheduler, &fiber);
}
