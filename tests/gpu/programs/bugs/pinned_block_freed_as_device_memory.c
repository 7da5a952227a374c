// only: shared stripped
// error: mismatched-free allocator=cuda-pinned
// [shared] says: must go to cudaFreeHost.
// [stripped] says: must go to cuMemFreeHost.
#include "gpu_support.h"

int main(void) {
  void* staging;
  OK(cudaMallocHost(&staging, 64));  // @alloc
  FAILS(cudaFree(staging));          // [shared] @bad-free by=cudaFree
  OK(cudaFreeHost(staging));
}
