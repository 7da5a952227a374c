// Its own API shares code with its malloc and free, and has further ways to allocate.
#include "support.h"

int main(void) {
  void* library = load_plugin("libmimalloc.so.2", 0);
  void* (*take)(size_t) = dlsym(library, "mi_malloc");
  void* (*take_zeroed)(size_t) = dlsym(library, "mi_zalloc");
  void (*give)(void*) = dlsym(library, "mi_free");
  for (int round = 0; round < 2000; ++round) {
    give(take(48));
    give(take_zeroed(48));
  }
}
