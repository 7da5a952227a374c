// A reset ends the blocks of its instance and of no other.
// error: double-free allocator=slab detail=ended-in-bulk
// says: ended with slab_clear
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab request, session;

int main(void) {
  void* user = slab_get(&session, 16);
  void* header = slab_get(&request, 16);  // @alloc
  slab_clear(&request);                   // @free by=slab_clear
  slab_put(&session, user);
  slab_put(&request, header);  // @bad-free
}
