// Each load allocates in its constructor and leaves a block behind. Only the third has the bug.
// error: double-free allocator=slab count=1
// seen: slab calls=9
// plugin:
// options: --pools "$SLAB"
#include "slab.h"

#ifdef LIBRARY
static struct Slab slab;
static void* settings;

__attribute__((constructor)) static void prepare(void) {
  settings = slab_get(&slab, 48);  // @alloc
}

void finish(int is_careless) {
  slab_put(&slab, settings);  // @free
  if (is_careless) {
    slab_put(&slab, settings);  // @bad-free
  } else {
    slab_get(&slab, 16);
  }
}
#else
int main(void) {
  for (int load = 1; load <= 3; ++load) {
    void* plugin = load_plugin(PLUGIN_FILE(1), load == 2 ? RTLD_DEEPBIND : RTLD_LOCAL);
    ((void (*)(int))dlsym(plugin, "finish"))(load == 3);
    CHECK(dlclose(plugin) == 0);
  }
}
#endif
