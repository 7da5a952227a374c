// Each round has the library at a place that was patched, or at a new one.
// only: hip
// error: double-free allocator=hip-device count=3
#include "support.h"

int main(void) {
  for (int round = 0; round < 3; ++round) {
    void* runtime = load_plugin("libamdhip64.so.5", RTLD_LOCAL);
    int (*allocate)(void**, size_t) = dlsym(runtime, "hipMalloc");
    int (*release)(void*) = dlsym(runtime, "hipFree");
    void* block;
    CHECK(allocate(&block, 64) == 0);  // @alloc
    CHECK(release(block) == 0);        // @free
    CHECK(release(block) != 0);        // @bad-free
    CHECK(dlclose(runtime) == 0 && !dlopen("libamdhip64.so.5", RTLD_NOW | RTLD_NOLOAD));
  }
}
