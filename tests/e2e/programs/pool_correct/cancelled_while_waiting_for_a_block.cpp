// prints: cleaned up
// seen: blocking
// pool: name = "blocking"
// pool: alloc = "waiting_get(pool, size)"
// pool: free = "slab_put(pool, ptr)"
#include "slab.h"

static Slab slab;

HOOKABLE void* waiting_get(Slab* pool, size_t size) {
  while (size > SlabSlotSize) pause();
  return take_slot(pool, size);
}

struct Lease {
  void* slot = waiting_get(&slab, 8);
  ~Lease() {
    slab_put(&slab, slot);
    puts("cleaned up");
  }
};

static void* work(void*) {
  const Lease lease;
  return waiting_get(&slab, 1000);
}

int main() {
  const pthread_t thread = start_thread(work, nullptr);
  pthread_cancel(thread);
  CHECK(join_thread(thread) == PTHREAD_CANCELED);
}
