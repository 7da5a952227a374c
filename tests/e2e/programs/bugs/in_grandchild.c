// The block, its first free and their stacks are inherited twice.
// error: double-free count=1
#include "support.h"

int main(void) {
  void* block = malloc(8);  // @alloc
  free(block);              // @free
  for (int generation = 0; generation < 2; ++generation) {
    const pid_t child = fork();
    if (child == 0) continue;
    await_success(child);
    return 0;
  }
  free(block);  // @bad-free
}
