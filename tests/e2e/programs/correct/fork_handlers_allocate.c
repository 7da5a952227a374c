// A library registers them before anything that is preloaded has started.
// library:
#include "support.h"

#ifdef LIBRARY
static void allocate(void) { churn(100); }

__attribute__((constructor)) static void register_handlers(void) {
  pthread_atfork(allocate, allocate, allocate);
}
#else
int main(void) {
  const pid_t child = fork();
  if (child != 0) await_success(child);
}
#endif
