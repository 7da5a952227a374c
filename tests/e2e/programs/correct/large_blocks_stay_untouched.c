// Pages that the program never uses cost it no memory, whether allocated, grown or freed.
#include <sys/resource.h>

#include "support.h"

int main(void) {
  free(realloc(calloc(1, 500 << 20), 900 << 20));
  for (int turn = 0; turn < 100; ++turn) free(malloc(4 << 20));
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  CHECK(usage.ru_maxrss < 100 << 10);
}
