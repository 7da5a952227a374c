// The kernel resets the handler, and the fault then repeats.
// error: crash
// status: 139
// prints: noted
#include "support.h"

static void note_fault(int number) { dprintf(STDOUT_FILENO, "noted\n"); }

int main(void) {
  churn(1);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = note_fault, .sa_flags = SA_RESETHAND}, NULL);
  *OPAQUE((volatile int*)NULL) = 1;  // @call in=main
}
