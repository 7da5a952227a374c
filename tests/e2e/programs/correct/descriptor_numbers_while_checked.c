// A program with one thread knows which number it gets next, whenever a snapshot opens its files.
// options: --check-every 1ms --leaks
#include <fcntl.h>

#include "support.h"

int main(void) {
  churn(10);
  for (int turn = 0; turn < 100000; ++turn) {
    close(0);
    CHECK(open("/dev/null", O_RDONLY) == 0);
  }
}
