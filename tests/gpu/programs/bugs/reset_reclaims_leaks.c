// options: --leaks
// warning: leak allocator=cuda-device detail=ended-in-bulk size=64 count=2
// warning: leak allocator=cuda-device size=128 count=1
#include "gpu_support.h"

int main(void) {
  void* block;
  for (int index = 0; index < OPAQUE(2); ++index) OK(cudaMalloc(&block, 64));  // @alloc size=64
  OK(cudaDeviceReset());                                                       // @free
  OK(cudaMalloc(&block, 128));                                                 // @alloc size=128
}
