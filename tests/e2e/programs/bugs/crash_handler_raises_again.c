// The program's own handler runs first, on the program's own alternate stack, as gfortran's and Python's do.
// error: crash
// status: 139
// prints: own handler on own stack
#include "support.h"

static char memory[1 << 16];

static void last_words(int number) {
  const char* here = __builtin_frame_address(0);
  if (here > memory && here < memory + sizeof memory) dprintf(STDOUT_FILENO, "own handler on own stack\n");
  signal(number, SIG_DFL);
  raise(number);
}

int main(void) {
  churn(1);
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = last_words, .sa_flags = SA_ONSTACK}, NULL);
  *OPAQUE((volatile int*)NULL) = 1;  // @call in=main
}
