// Says whether a freed block's address comes back soon, and whether small blocks are glibc's.
#include "support.h"

int main(void) {
  void* first = malloc(100);
  printf("%s\n", first < sbrk(0) && first > (void*)main ? "from glibc" : "from elsewhere");
  free(first);
  int reused = 0;
  for (int turn = 0; turn < 2000; ++turn) {
    void* block = malloc(100);
    reused |= block == first;
    free(block);
  }
  puts(reused ? "reused" : "held back");
}
