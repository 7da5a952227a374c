// More chosen blocks than there is room to guard. They still behave, and the program still gets mappings.
// options: --guard size=0-1G
// says: thinned
#include <sys/mman.h>

#include "support.h"

enum { kBlocks = 40000 };
static char* blocks[kBlocks];

int main(void) {
  for (int index = 0; index < kBlocks; ++index) {
    blocks[index] = calloc(1, index % 100 + 1);
    CHECK(blocks[index] && (uintptr_t)blocks[index] % 16 == 0 && blocks[index][index % 100] == 0);
    blocks[index][index % 100] = 'x';
  }
  for (int index = 0; index < 20000; ++index)
    CHECK(mmap(NULL, 1, index % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
  CHECK(malloc(OPAQUE((size_t)1 << 60)) == NULL);
  for (int index = 0; index < kBlocks; ++index) {
    if (index % 8 == 0) blocks[index] = realloc(blocks[index], 5000);
    CHECK(blocks[index][index % 100] == 'x');
    free(blocks[index]);
  }
}
