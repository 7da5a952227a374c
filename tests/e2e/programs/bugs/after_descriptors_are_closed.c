// Not even stderr is left, and the program is in another folder.
// error: double-free count=1
#include "support.h"

int main(void) {
  void* block = malloc(8);  // @alloc
  free(block);              // @free
  closefrom(0);
  CHECK(chdir("/") == 0);
  free(block);  // @bad-free
}
