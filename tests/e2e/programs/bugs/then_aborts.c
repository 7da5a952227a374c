// error: double-free count=1
// error: crash
// status: 134
#include "support.h"

int main(void) {
  void* block = malloc(8);  // @alloc
  free(block);              // @free
  free(block);              // @bad-free
  abort();                  // @call in=main
}
