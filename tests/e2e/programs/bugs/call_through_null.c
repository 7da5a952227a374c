// The faulting address is in no function, yet its caller is known.
// error: crash
// status: 139
#include "support.h"

int main(void) {
  churn(1);
  OPAQUE((void (*)(void))NULL)();  // @call in=main
}
