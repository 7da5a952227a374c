// As in `app | head`.
// error: overflow
// status: 141
#include "support.h"

int main(void) {
  volatile char* block = malloc(24);  // @alloc
  block[24] = 0;
  int ends[2];
  CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && signal(SIGPIPE, SIG_DFL) != SIG_ERR);
  return write(ends[1], "x", 1) != 1;
}
