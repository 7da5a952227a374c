// As a JVM or a garbage collector does. It sees only the handlers that it installed.
#include <setjmp.h>
#include <sys/mman.h>

#include "support.h"

static sigjmp_buf recovery;

static void unprotect(int number, siginfo_t* fault, void* context) {
  mprotect(fault->si_addr, 1, PROT_READ | PROT_WRITE);
}

static void jump_out(int number) { siglongjmp(recovery, 1); }

int main(void) {
  churn(10);
  stack_t alternate;
  CHECK(sigaltstack(NULL, &alternate) == 0 && alternate.ss_flags == SS_DISABLE);
  struct sigaction previous;
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO}, &previous);
  CHECK(previous.sa_handler == SIG_DFL);
  *(volatile char*)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
  sigaction(SIGSEGV, NULL, &previous);
  CHECK(previous.sa_sigaction == unprotect);

  CHECK(signal(SIGABRT, jump_out) == SIG_DFL);
  if (sigsetjmp(recovery, 1) == 0) abort();
  CHECK(signal(SIGFPE, SIG_IGN) == SIG_DFL);
  raise(SIGFPE);
}
