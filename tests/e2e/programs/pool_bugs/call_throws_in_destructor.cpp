// error: crash allocator=strict call_state=threw size=40
// note: cross-thread-free allocator=strict standing=tied
// status: 134
// says: The call threw an exception
// says: The last cross-thread free in this pool before the crash
// pool: name = "strict"
// pool: alloc = "slab_get(pool, size)"
// pool: free = "checked_put(pool, ptr)"
#include "slab.h"

static Slab slab;
static bool is_damaged;

HOOKABLE void checked_put(Slab* pool, void* slot) {
  if (is_damaged) throw 1;
  return_slot(pool, slot);
}

struct Buffer {
  void* data;
  Buffer() {
    data = slab_get(&slab, 40);  // @alloc
  }
  ~Buffer() {
    checked_put(&slab, data);  // @call by=checked_put
  }
};

static void* steal(void* slot) {
  name_thread("thief");
  checked_put(&slab, slot);  // @free on=thief
  return nullptr;
}

int main() {
  const Buffer buffer;
  in_thread(steal, slab_get(&slab, 8));  // @alloc
  is_damaged = true;
}
