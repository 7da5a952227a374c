// glibc maps such a block by itself, just below whatever was mapped last.
// error: crash
// error: overflow
// status: 139
// each: 200000 1048576
#include "support.h"

int main(int argc, char** argv) {
  CHECK(argc == 2);
  for (volatile char* at = malloc(strtoul(argv[1], NULL, 10));; ++at) *at = 1;
}
