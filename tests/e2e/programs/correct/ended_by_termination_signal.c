// Being told to stop is no crash.
// status: 143
#include "support.h"

int main(void) {
  churn(10);
  raise(SIGTERM);
}
