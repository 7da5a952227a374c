// options: --pools "$SOURCES/../gpu/programs/device_pool.toml"
// error: double-free allocator=cache detail=ended-in-bulk
#include "device_pool.h"

int main(void) {
  open_pool();
  void* slot = cut(256);  // @alloc
  OK(cudaFree(chunk));    // @free
  give_back(slot);        // @bad-free
}
