// pool: name = "movable"
// pool: alloc = "Arena::take(pool, size)"
// pool: free = "Arena::give(pool, ptr)"
#include <memory>
#include <vector>

#include "slab.h"

struct Arena {
  HOOKABLE void* take(size_t size) const { return take_slot(slab.get(), size); }
  HOOKABLE void give(void* block) const { return_slot(slab.get(), block); }

  std::unique_ptr<Slab> slab = std::make_unique<Slab>();
};

int main() {
  std::vector<Arena> arenas(1);
  void* block = arenas[0].take(16);
  arenas.resize(50);
  arenas[0].give(block);
  printf("%d idle\n", arenas[0].slab->idle_count);
}
