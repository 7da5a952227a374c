// The freed bytes are still there to be read.
// error: use-after-free count=1
// error: write-after-free count=1
// options: --guard size=1000 --guard size=70-80
// prints: balance 7
#include "support.h"

int main(void) {
  volatile long* account = malloc(72);  // @alloc
  account[3] = 7;
  free((void*)account);  // @free
  churn(100);
  const long balance = account[3];  // @call
  account[3] = balance + 1;         // @call
  printf("balance %ld\n", balance);
}
