// What is copied past the end is the other block's guard.
// error: overflow
#include "support.h"

int main(void) {
  const long* from = OPAQUE(calloc(5, sizeof(long)));
  long* to = OPAQUE(malloc(5 * sizeof(long)));  // @alloc
  for (int index = 0; index <= 5; ++index) to[index] = from[index];
  free(OPAQUE(to));
}
