// seen: limited calls=3 unknown_frees=0
// pool: name = "limited"
// pool: alloc = "limited_get(size)"
// pool: free = "slab_put(_, ptr)"
#include <errno.h>

#include "slab.h"

static struct Slab slab;

HOOKABLE static void* limited_get(size_t size) {
  CHECK(errno == EAGAIN);
  errno = ENOMEM;
  return take_slot(&slab, size);
}

int main(void) {
  churn(1);
  errno = EAGAIN;
  CHECK(!limited_get(SIZE_MAX) && errno == ENOMEM);
  slab_put(&slab, NULL);
  slab_put(&slab, NULL);
  CHECK(errno == ENOMEM);
}
