// options: --leaks
// options: --pools "$SOURCES/../gpu/programs/device_pool.toml"
// error: double-free allocator=cache size=256
// error: mismatched-free allocator=cache size=512
// warning: leak allocator=cache size=768
// warning: leak allocator=cuda-device size=1048576
#include "device_pool.h"

int main(void) {
  open_pool();                 // @alloc size=1048576
  void* twice = cut(256);      // @alloc
  void* misplaced = cut(512);  // @alloc
  OPAQUE(cut(768));            // @alloc kind=leak
  give_back(twice);            // @free
  give_back(twice);            // @bad-free
  cudaFreeHost(misplaced);     // @bad-free
  give_back(misplaced);
}
