// The change keeps every sum of the block's words.
// error: write-after-free count=1
#include "support.h"

int main(void) {
  long* pair = calloc(16, sizeof(long));  // @alloc
  pair[0] = 1;
  pair[8] = 2;
  free(OPAQUE(pair));  // @free
  OPAQUE(pair)[0] = 2;
  OPAQUE(pair)[8] = 1;
}
