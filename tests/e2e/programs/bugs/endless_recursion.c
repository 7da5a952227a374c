// error: crash
// status: 139
// says: stack ran out
#include <sys/resource.h>

#include "support.h"

NOINLINE static int visit(int level) { return OPAQUE(visit(OPAQUE(level + 1))); }  // @call in=visit

int main(void) {
  setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
  churn(1);
  return visit(0);
}
