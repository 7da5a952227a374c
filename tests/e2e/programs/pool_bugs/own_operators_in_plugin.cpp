// error: double-free allocator=heap size=4
// plugin: -Wl,-Bsymbolic
#include "slab.h"

#ifdef LIBRARY
static Slab slab;

HOOKABLE void* operator new(size_t size) { return take_slot(&slab, size); }
HOOKABLE void operator delete(void* slot) noexcept { return_slot(&slab, slot); }
HOOKABLE void operator delete(void* slot, size_t) noexcept { return_slot(&slab, slot); }

extern "C" void work() {
  int* count = OPAQUE(new int);  // @alloc
  delete OPAQUE(count);          // @free
  delete OPAQUE(count);          // @bad-free
}
#else
int main() { reinterpret_cast<void (*)()>(dlsym(load_plugin(PLUGIN_FILE(1), RTLD_LOCAL), "work"))(); }
#endif
