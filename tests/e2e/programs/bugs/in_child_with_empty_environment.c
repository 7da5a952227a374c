// error: double-free count=1
// prints: 0 variables
#include <spawn.h>

#include "support.h"

int main(int argc, char** argv) {
  if (argc == 1) {
    pid_t child = 0;
    CHECK(posix_spawn(&child, argv[0], NULL, NULL, (char*[]){argv[0], "child", NULL}, (char*[]){NULL}) == 0);
    await_success(child);
    return 0;
  }
  int variables = 0;
  while (environ[variables] != NULL) ++variables;
  printf("%d variables\n", variables);
  void* block = malloc(8);  // @alloc
  free(block);              // @free
  free(block);              // @bad-free
}
