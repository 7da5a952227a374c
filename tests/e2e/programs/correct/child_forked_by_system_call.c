// No fork handler runs, so the child's frees of its own copies must not reach its parent's record.
// end: exit 0
#include <sys/syscall.h>

#include "support.h"

int main(void) {
  void* block = malloc(10);
  const pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, NULL, NULL, NULL, NULL);
  churn(10000);
  free(block);
  if (child == 0) _exit(0);
  await_success(child);
}
