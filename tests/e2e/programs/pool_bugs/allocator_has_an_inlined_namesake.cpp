// The vector's allocate is inlined. Like the pool's function, it has no symbol in gcc's debug
// information.
// flags: -O2
// pool: name = "local"
// pool: alloc = "Arena::allocate(pool, size)"
// pool: free = "Arena::give(pool, ptr)"
// error: double-free allocator=local
// prints: 1 idle
#include <vector>

#include "slab.h"

namespace {

struct Arena {
  HOOKABLE void* allocate(size_t size) { return take_slot(&slab, size); }
  HOOKABLE void give(void* slot) { return_slot(&slab, slot); }
  Slab slab;
};

struct Item {
  int number;
};

}  // namespace

int main(int count, char** /*arguments*/) {
  static Arena arena;
  std::vector<Item> items(count);
  Arena* const unknown = OPAQUE(&arena);
  void* slot = unknown->allocate(OPAQUE(items.data())->number + 8);  // @alloc
  unknown->give(slot);                                               // @free
  unknown->give(slot);                                               // @bad-free
  printf("%d idle\n", arena.slab.idle_count);
}
