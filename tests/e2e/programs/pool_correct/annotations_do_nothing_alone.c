// seen: inline-slab calls=5
// flags: -fno-pie -no-pie
#include "slab.h"
#include "whofreed.h"

static struct Slab slab;

int main(void) {
  for (int round = 0; round < 2; ++round) {
    void* item = take_slot(&slab, 24);
    whofreed_alloc("inline-slab", &slab, item, 24);
    if (whofreed_free("inline-slab", &slab, item)) return_slot(&slab, item);
  }
  printf("%d used, %d idle\n", slab.used, slab.idle_count);
  whofreed_reset("inline-slab", &slab);
}
