// It has no _init, so it does not announce itself.
// error: double-free allocator=slab
// plugin: -nostartfiles
// options: --pools "$SLAB"
#include "slab.h"

#ifdef LIBRARY
static struct Slab slab;

void work(void) {
  void* item = slab_get(&slab, 48);  // @alloc
  slab_put(&slab, item);             // @free
  slab_put(&slab, item);             // @bad-free
}
#else
int main(void) {
  void* plugin = load_plugin(PLUGIN_FILE(1), RTLD_LOCAL);
  churn(1);
  ((void (*)(void))dlsym(plugin, "work"))();
}
#endif
