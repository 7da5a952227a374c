// A compiler may inline even what a library exports.
// library: -fno-semantic-interposition
// options: --on-error abort
// pool: name = "partial"
// pool: alloc = "Arena::take(pool, size)"
// pool: free = "Arena::give(pool, ptr)"
// note: double-free allocator=partial
#include "slab.h"

struct Arena {
  void* take(size_t size);
  void give(void* slot);
  void* take_reply();
  Slab slab;
};

#ifdef LIBRARY
__attribute__((always_inline)) void* Arena::take(size_t size) { return take_slot(&slab, size); }
void Arena::give(void* slot) { return_slot(&slab, slot); }
void* Arena::take_reply() { return take(16); }
#else
int main() {
  static Arena arena;
  arena.give(arena.take(8));
  arena.give(arena.take_reply());
  printf("%d idle\n", arena.slab.idle_count);
}
#endif
