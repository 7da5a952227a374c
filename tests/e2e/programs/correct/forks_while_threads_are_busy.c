// Each child allocates, starts a thread and frees a block of a thread that it does not have.
#include <stdatomic.h>

#include "support.h"

static atomic_int done;

static void* make_block(void* unused) {
  churn(50);
  return malloc(100);
}

static void* keep_busy(void* unused) {
  while (!done) free(in_thread(make_block, NULL));
  return NULL;
}

int main(void) {
  void* inherited = in_thread(make_block, NULL);
  const pthread_t first = start_thread(keep_busy, NULL);
  const pthread_t second = start_thread(keep_busy, NULL);
  for (int turn = 0; turn < 100; ++turn) {
    const pid_t child = fork();
    if (child == 0) {
      free(inherited);
      free(in_thread(make_block, NULL));
      churn(5000);
      exit(0);
    }
    await_success(child);
  }
  done = 1;
  join_thread(first);
  join_thread(second);
}
