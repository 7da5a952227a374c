// error: write-after-free
// options: --guard size=48
#include "support.h"

static volatile char* stale;

static void on_signal(int number) {
  *stale = (char)number;  // @call
}

int main(void) {
  struct sigaction action = {.sa_handler = on_signal};
  sigfillset(&action.sa_mask);
  CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
  free((void*)(stale = malloc(48)));
  raise(SIGUSR1);
}
