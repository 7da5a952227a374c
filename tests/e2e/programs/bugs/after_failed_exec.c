// error: double-free count=1
// end: exit 0
#include "support.h"

int main(void) {
  void* block = malloc(8);  // @alloc
  free(block);              // @free
  execl("/nonexistent", "nonexistent", NULL);
  free(block);  // @bad-free
}
