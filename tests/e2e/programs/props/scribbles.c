// Changes one byte past a block or in a freed one, among many blocks that are left alone.
#include "support.h"

static NOINLINE void scribble(volatile char* place) {
  (void)OPAQUE(place);
  *place ^= 1;
}

int main(int argc, char** argv) {
  CHECK(argc == 3);
  puts(argv[2]);
  churn(1000);
  const size_t size = strcmp(argv[1], "odd") == 0 ? 37 : 64;
  char* block = OPAQUE(malloc(size));
  if (strcmp(argv[1], "freed") == 0) {
    free(OPAQUE(block));
    scribble(block + 20);
  } else {
    scribble(block + size);
    free(block);
  }
  churn(1000);
}
