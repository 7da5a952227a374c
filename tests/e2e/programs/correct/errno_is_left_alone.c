// Programs free, and often allocate, between a failed call and its perror.
#include <errno.h>

#include "support.h"

static void* work(void* block) {
  errno = EDOM;
  free(block);
  CHECK(errno == EDOM);
  churn(10000);
  CHECK(errno == EDOM);
  free(realloc(calloc(1, 1 << 20), 2 << 20));
  CHECK(errno == EDOM);
  return NULL;
}

int main(void) {
  CHECK(errno == 0);
  work(NULL);
  in_thread(work, malloc(10));
}
