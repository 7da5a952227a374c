// error: crash
// status: 134
#include "support.h"

NOINLINE static void validate() {
  throw 42;  // @call in=validate
}

int main() { validate(); }
