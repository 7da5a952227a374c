// The huge block is larger than the quarantine, and its pages go back to the kernel.
// error: double-free size=0
// error: double-free size=268435456
#include "support.h"

int main(void) {
  void* empty = malloc(0);         // @alloc
  void* huge = malloc(256 << 20);  // @alloc
  free(empty);                     // @free
  free(huge);                      // @free
  free(huge);                      // @bad-free
  free(empty);                     // @bad-free
}
