// error: write-after-free count=1 size=200000
#include "support.h"

int main(void) {
  char* frame = calloc(1, 200000);  // @alloc
  free(frame);                      // @free
  OPAQUE(frame)[100] = 1;
}
