// Prints its arguments. With none, it gives a block back to its pool twice.
#include <stdio.h>
#include <whofreed.h>

int main(int argc, char** argv) {
  static char block[16];
  for (int index = 1; index < argc; ++index) printf("<%s>", argv[index]);
  whofreed_alloc("cells", NULL, block, sizeof block);
  whofreed_free("cells", NULL, block);
  if (argc == 1) whofreed_free("cells", NULL, block);
  return 0;
}
