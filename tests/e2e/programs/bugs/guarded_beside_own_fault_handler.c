// A collector protects its own block and handles those faults. Its workers block every signal.
// error: overflow count=1
// options: --guard size=4096-8192
// prints: handled 1
#include <sys/mman.h>

#include "support.h"

static char* cards;
static volatile int handled;

static void on_fault(int number, siginfo_t* info, void* context) {
  (void)number, (void)context;
  CHECK(info->si_addr == cards);
  mprotect(cards, 4096, PROT_READ | PROT_WRITE);
  ++handled;
}

static void* work(void* unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  volatile char* line = malloc(4800);  // @alloc
  line[OPAQUE(4800)] = 0;              // @call
  return unused;
}

int main(void) {
  const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  cards = valloc(4096);
  mprotect(cards, 4096, PROT_READ);
  *(volatile char*)cards = 1;
  in_thread(work, NULL);
  printf("handled %d\n", handled);
}
