// Each process may free its copy of a block once.
// error: double-free allocator=slab count=1
// seen: slab calls=4
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab slab;

int main(void) {
  void* job = slab_get(&slab, 8);  // @alloc
  const pid_t child = fork();
  if (child == 0) {
    slab_put(&slab, job);  // @free
    slab_put(&slab, job);  // @bad-free
    _exit(0);
  }
  await_success(child);
  slab_put(&slab, job);
}
