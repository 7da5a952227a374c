// A guard that read as a huge number would absorb the addition.
// error: overflow
#include "support.h"

int main(void) {
  float* bins = OPAQUE(calloc(12, sizeof(float)));  // @alloc
  for (int index = 0; index <= 12; ++index) bins[index] += 0.001F;
  free(OPAQUE(bins));
}
