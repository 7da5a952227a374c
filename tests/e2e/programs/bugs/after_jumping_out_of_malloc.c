// A time limit leaves the loop by siglongjmp, mostly from inside the shim.
// error: double-free
// options: --quarantine 0
#include <setjmp.h>

#include "support.h"

static sigjmp_buf limit;

static void expire(int number) { siglongjmp(limit, number); }

int main(void) {
  free(OPAQUE(malloc(8)));
  signal(SIGALRM, expire);
  for (volatile int round = 0; round < 20; ++round) {
    if (sigsetjmp(limit, 1) != 0) continue;
    ualarm(500, 0);
    for (;;) free(OPAQUE(malloc(8)));
  }
  void* block = malloc(100);  // @alloc
  free(OPAQUE(block));        // @free
  free(OPAQUE(block));        // @bad-free
  return OPAQUE(0);
}
