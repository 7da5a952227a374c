// error: mismatched-free allocator=slab detail=wrong-instance
// says: belongs to the instance at
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab inbox, outbox;

int main(void) {
  void* letter = slab_get(&inbox, 24);  // @alloc
  slab_put(&outbox, letter);            // @bad-free
}
