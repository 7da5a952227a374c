// The null that realloc returns for size 0 is taken for a failure that left the block alone.
// error: double-free count=1
#include "support.h"

int main(void) {
  int* items = malloc(40);                  // @alloc
  int* resized = realloc(items, 0);         // @free by=realloc
  free(resized != NULL ? resized : items);  // @bad-free
}
