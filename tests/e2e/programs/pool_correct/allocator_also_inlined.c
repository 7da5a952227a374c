// The slot's second life begins unseen, so its free looks like a second one.
// note: double-free allocator=partial
// options: --on-error abort
// says: partial_get was also inlined into make_reply
// pool: name = "partial"
// pool: alloc = "partial_get(size)"
// pool: free = "slab_put(_, ptr)"
#include "slab.h"

static struct Slab slab;

INLINED void* partial_get(size_t size) { return take_slot(&slab, size); }
NOINLINE static void* make_reply(void) { return partial_get(16); }

int main(void) {
  slab_put(&slab, OPAQUE(&partial_get)(8));
  slab_put(&slab, make_reply());
  printf("%d idle\n", slab.idle_count);
}
