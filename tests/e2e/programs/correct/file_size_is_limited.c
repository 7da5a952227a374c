// Growing the trace past the limit would raise SIGXFSZ in the program.
#include <sys/resource.h>

#include "support.h"

static void* free_block(void* block) {
  free(block);
  return NULL;
}

int main(void) {
  CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, 1024}) == 0);
  const pid_t child = fork();
  for (int turn = 0; turn < 1000; ++turn) in_thread(free_block, malloc(10));
  if (child != 0) await_success(child);
}
