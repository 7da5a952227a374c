// The stack leads from the alternate stack through the signal frame to the interrupted code.
// error: double-free count=1
#include "support.h"

static void* session;

static void clean_up(int number) {
  free(session);  // @free in=clean_up
}

int main(void) {
  static char memory[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = clean_up, .sa_flags = SA_ONSTACK}, NULL);
  session = malloc(16);  // @alloc
  raise(SIGTERM);        // @free in=main
  free(session);         // @bad-free
}
