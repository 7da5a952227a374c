// The write lands in glibc's own word, and would make a later free abort.
// error: overflow count=30
// says: before
#include "support.h"

int main(void) {
  for (int round = 0; round < OPAQUE(30); ++round) {
    double* cells = OPAQUE(malloc(300000));  // @alloc
    cells[-1] = 0.25;
    free(OPAQUE(cells));
  }
}
