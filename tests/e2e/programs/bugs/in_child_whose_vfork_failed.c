// The child has not used the heap when its own child, which shares its memory, gives up.
// error: overflow
#include "support.h"

int main(void) {
  const pid_t child = fork();
  if (child == 0) {
    if (vfork() == 0) _exit(127);
    wait(NULL);
    char* name = OPAQUE(malloc(4));  // @alloc
    OPAQUE(strcpy(name, OPAQUE("four")));
    return 0;
  }
  await_success(child);
}
