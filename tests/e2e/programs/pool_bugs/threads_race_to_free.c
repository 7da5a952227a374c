// error: double-free allocator=slab count=3
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;
static pthread_barrier_t start;

static void* drop(void* job) {
  pthread_barrier_wait(&start);
  slab_put(&slab, job);  // @free @bad-free
  return NULL;
}

int main(void) {
  void* job = slab_get(&slab, 8);  // @alloc
  pthread_t threads[4];
  pthread_barrier_init(&start, NULL, 4);
  for (int index = 0; index < 4; ++index) threads[index] = start_thread(drop, job);
  for (int index = 0; index < 4; ++index) join_thread(threads[index]);
  CHECK(slab.idle_count == 1);
}
