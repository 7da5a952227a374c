// Thousands of blocks of that size come and go in between. Their owners are innocent.
// error: double-free count=1
#include "support.h"

int main(void) {
  void* stale = malloc(64);  // @alloc
  free(stale);               // @free
  for (int index = 0; index < 3000; ++index) free(malloc(64));
  void* innocent[100];
  for (int index = 0; index < 100; ++index) innocent[index] = malloc(64);
  free(stale);  // @bad-free
  for (int index = 0; index < 100; ++index) free(innocent[index]);
}
