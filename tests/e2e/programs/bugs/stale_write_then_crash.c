// The quarantine is checked at a crash too.
// error: write-after-free count=1
// error: crash
// status: 139
#include "support.h"

int main(void) {
  int** slot = malloc(sizeof *slot);  // @alloc
  *slot = &(int){0};
  free(OPAQUE(slot));  // @free
  *OPAQUE(slot) = NULL;
  return **OPAQUE(slot);  // @call
}
