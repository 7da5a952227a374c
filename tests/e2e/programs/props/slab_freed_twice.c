#include "slab.h"

static struct Slab slab;

NOINLINE static void serve_request(void) {
  void* packet = slab_get(&slab, 40);
  slab_put(&slab, packet);
  slab_put(&slab, packet);
}

int main(void) {
  serve_request();
  puts("ran");
}
