// The pool's realloc is built on its own hooked functions. One that fails or stays leaves the block live.
// error: double-free allocator=growing size=20
// pool: name = "growing"
// pool: alloc = "slab_get(pool, size)"
// pool: free = "slab_put(pool, ptr)"
// pool: realloc = "grow(pool, ptr, _, size)"
#include "slab.h"

static struct Slab slab;

HOOKABLE static void* grow(struct Slab* pool, void* slot, size_t old_size, size_t size) {
  if (slot && size <= 32) return slot;
  void* larger = slab_get(pool, size);
  if (!larger || !slot) return larger;
  memcpy(larger, slot, old_size);
  slab_put(pool, slot);
  return larger;
}

int main(void) {
  void* text = grow(&slab, NULL, 0, 10);
  CHECK(grow(&slab, text, 10, 20) == text);  // @alloc
  CHECK(!grow(&slab, text, 20, 5000));
  void* moved = grow(&slab, text, 20, 100);  // @free by=grow
  slab_put(&slab, text);                     // @bad-free
  slab_put(&slab, moved);
}
