// After siginterrupt, `signal` installs a handler that does not restart calls.
#include <errno.h>

#include "support.h"

static void on_alarm(int number) { (void)number; }

int main(void) {
  churn(1);
  int ends[2];
  CHECK(pipe(ends) == 0 && signal(SIGALRM, SIG_DFL) != SIG_ERR);
  // NOLINTNEXTLINE(clang-diagnostic-deprecated-declarations): old programs do
  CHECK(siginterrupt(SIGALRM, 1) == 0 && signal(SIGALRM, on_alarm) == SIG_DFL);
  ualarm(5000, 5000);
  char byte = 0;
  CHECK(read(ends[0], &byte, 1) == -1 && errno == EINTR);
  ualarm(0, 0);
}
