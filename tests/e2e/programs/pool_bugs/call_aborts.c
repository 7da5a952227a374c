// error: crash allocator=strict call_state=running size=40 signal=6
// status: 134
// pool: name = "strict"
// pool: alloc = "slab_get(pool, size)"
// pool: free = "checked_put(pool, ptr)"
#include "slab.h"

static struct Slab slab;

HOOKABLE static void checked_put(struct Slab* pool, char* slot) {
  if (slot[40] != 0) abort();  // @fault
  return_slot(pool, slot);
}

int main(void) {
  char* name = slab_get(&slab, 40);
  name[40] = 'x';
  checked_put(&slab, name);  // @call by=checked_put
}
