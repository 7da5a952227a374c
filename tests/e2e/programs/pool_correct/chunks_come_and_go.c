// Pools end with their chunks, blocks and all, and new ones take their addresses.
// seen: slab calls=6000 unknown_frees=0
// options: --quarantine 0
// options: --pools "$SLAB"
#include <sys/mman.h>

#include "slab.h"

static void use(struct Slab* slab, int round) {
  void* first = slab_get(slab, 8 + round % 200);
  slab_get(slab, 200 - round % 100);
  slab_put(slab, first);
}

int main(void) {
  for (int round = 0; round < 1000; ++round) {
    struct Slab* slab = calloc(1, sizeof(*slab));
    use(slab, round);
    free(slab);
    churn(5);
    slab = mmap(NULL, sizeof(*slab), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    use(slab, round);
    munmap(slab, sizeof(*slab));
  }
}
