// A free that threw has freed nothing, so it may be tried again.
// seen: moody calls=400
// pool: name = "moody"
// pool: alloc = "moody_get(size, _)"
// pool: free = "moody_put(ptr, _)"
#include "slab.h"

static Slab slab;
static int unwound;

struct Witness {
  ~Witness() { ++unwound; }
};

HOOKABLE void* moody_get(size_t size, bool fails) {
  const Witness witness;
  if (fails) throw 7;
  return take_slot(&slab, size);
}

HOOKABLE void moody_put(void* slot, bool fails) {
  if (fails) throw 8;
  return_slot(&slab, slot);
}

int main() {
  int sum = 0;
  for (int round = 0; round < 100; ++round) {
    void* item = moody_get(8, false);
    try {
      const Witness witness;
      moody_get(8, true);
    } catch (int code) {
      sum += code;
    }
    try {
      moody_put(item, true);
    } catch (int code) {
      sum += code;
    }
    moody_put(item, false);
  }
  printf("%d %d\n", sum, unwound);
}
