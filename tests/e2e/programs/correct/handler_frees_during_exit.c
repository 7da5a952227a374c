// The last check holds up frees, and must not hold up its own thread's.
#include "support.h"

static void tick(int number) {
  (void)number;
  free(OPAQUE(malloc(24)));
}

int main(void) {
  for (int index = 0; index < 300000; ++index) OPAQUE(malloc(24));
  signal(SIGALRM, tick);
  ualarm(200, 200);
  _exit(0);
}
