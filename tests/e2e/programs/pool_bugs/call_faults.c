// error: crash allocator=slab call_state=running detail=fault-address signal=11
// status: 139
// says: was still running when the process died of SIGSEGV
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;

int main(void) {
  slab_get(&slab, 8);
  slab_get(OPAQUE((struct Slab*)NULL), 8);  // @call by=slab_get
}
