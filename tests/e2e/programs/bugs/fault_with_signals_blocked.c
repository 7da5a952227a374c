// Worker threads often block every signal, and then no handler runs.
// error: crash
// status: 139
#include "support.h"

int main(void) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  churn(1);
  *OPAQUE((volatile int*)NULL) = 1;
}
