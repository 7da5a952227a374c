// A counting wrapper finds the next malloc by RTLD_NEXT.
// library:
#include "support.h"

#ifdef LIBRARY
int malloc_calls;

void* malloc(size_t size) {
  static void* (*next)(size_t);
  if (next == NULL) next = dlsym(RTLD_NEXT, "malloc");
  ++malloc_calls;
  return next(size);
}
#else
extern int malloc_calls;

int main(void) {
  const int before = OPAQUE(malloc_calls);
  churn(100);
  free(realloc(calloc(1, 10), 1000));
  CHECK(OPAQUE(malloc_calls) >= before + 100);
}
#endif
