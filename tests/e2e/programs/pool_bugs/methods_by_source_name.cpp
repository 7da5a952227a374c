// One description is by source name, in an anonymous namespace too, and one by symbol.
// error: double-free allocator=arena size=12
// error: double-free allocator=local size=20
// pool: name = "arena"
// pool: alloc = "engine::Arena::take(pool, size, *ptr)"
// pool: free = "_ZN6engine5Arena4giveEPv(pool, ptr)"
// pool: name = "local"
// pool: alloc = "(anonymous namespace)::borrow(size)"
// pool: free = "(anonymous namespace)::restore(ptr)"
#include "slab.h"

namespace engine {
struct Arena {
  HOOKABLE void take(size_t size, void** slot) { *slot = take_slot(&slab, size); }
  HOOKABLE void give(void* slot) { return_slot(&slab, slot); }
  Slab slab;
};
}  // namespace engine

namespace {
engine::Arena arena;
Slab local;
HOOKABLE void* borrow(size_t size) { return take_slot(&local, size); }
HOOKABLE void restore(void* slot) { return_slot(&local, slot); }
}  // namespace

int main() {
  void* item = nullptr;
  arena.take(12, &item);  // @alloc by=engine::Arena::take
  arena.give(item);       // @free by=engine::Arena::give
  arena.give(item);       // @bad-free
  item = borrow(20);      // @alloc
  restore(item);          // @free
  restore(item);          // @bad-free
}
