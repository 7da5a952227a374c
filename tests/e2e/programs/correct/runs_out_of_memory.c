// malloc says so with a null pointer, and works again once blocks are freed.
#include <sys/resource.h>

#include "support.h"

int main(int argc, char** argv) {
  if (argc == 1) {
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){300 << 20, 300 << 20}) == 0);
    execl(argv[0], argv[0], "limited", NULL);
  }
  void** last = NULL;
  size_t blocks = 0;
  for (void** block; (block = malloc(20000)) != NULL; last = block, ++blocks) *block = last;
  CHECK(blocks * 20000 > 150 << 20);
  while (last != NULL) {
    void** previous = *last;
    free(last);
    last = previous;
  }
  churn(10000);
}
