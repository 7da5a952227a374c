// The blocks that the write ran over are victims, not further bugs.
// error: overflow size=24
#include "support.h"

int main(void) {
  char* names[64];
  for (int index = 0; index < OPAQUE(64); ++index) names[index] = malloc(24);  // @alloc
  memset(names[40], 'x', 120);
  for (int index = 0; index < 64; ++index) free(names[index]);
}
