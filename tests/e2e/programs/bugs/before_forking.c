// The children inherit the damage, but did not do it.
// error: double-free count=1
// error: overflow count=1
#include "support.h"

int main(void) {
  char* block = malloc(4);  // @alloc
  strcpy(block, "four");
  free(block);  // @free
  free(block);  // @bad-free
  for (int worker = 0; worker < 3; ++worker) {
    const pid_t child = fork();
    if (child == 0) return 0;
    await_success(child);
  }
}
