// flags: -l:libjemalloc.so.2
// error: double-free count=1 size=90
#include "support.h"

int main(void) {
  void* block = malloc(90);  // @alloc
  free(block);               // @free
  free(block);               // @bad-free
}
