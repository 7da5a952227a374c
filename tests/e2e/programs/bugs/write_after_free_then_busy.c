// The block leaves the quarantine long before the end, which is too sudden for any check.
// error: write-after-free count=1 size=3001
// status: 137
#include "support.h"

int main(void) {
  char* packet = calloc(1, 3001);  // @alloc
  free(packet);                    // @free
  OPAQUE(packet)[3000] = 1;
  for (int turn = 0; turn < 100000; ++turn) free(malloc(3001));
  raise(SIGKILL);
}
