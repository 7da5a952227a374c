// Repeats are counted on disk too.
// error: double-free count=5
// status: 137
#include "support.h"

int main(void) {
  void* block = malloc(8);                                   // @alloc
  free(block);                                               // @free
  for (int turn = 0; turn < OPAQUE(5); ++turn) free(block);  // @bad-free
  raise(SIGKILL);
}
