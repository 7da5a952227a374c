// only: shared stripped
// [shared] error: mismatched-free allocator=cuda-pinned release_with=cudaFreeHost
// [stripped] error: mismatched-free allocator=cuda-pinned release_with=cuMemFreeHost
#include "gpu_support.h"

int main(void) {
  void* staging;
  OK(cudaMallocHost(&staging, 64));  // @alloc
  FAILS(cudaFree(staging));          // [shared] @bad-free by=cudaFree
  OK(cudaFreeHost(staging));
}
