// Each free is refused, so the block is still there for the right one.
// error: mismatched-free allocator=cuda-device
// error: mismatched-free allocator=cuda-pinned
// error: mismatched-free allocator=cuda-managed
// [shared] says: must go to cudaFree.
// [stripped] says: must go to cuMemFree.
// [hip] says: must go to hipFree.
#include "gpu_support.h"

int main(void) {
  void* block;
  OK(cudaMalloc(&block, 64));  // @alloc
  free(block);                 // @bad-free allocator=cuda-device
  OK(cudaFree(block));
  OK(cudaMallocHost(&block, 64));  // @alloc
  free(block);                     // @bad-free allocator=cuda-pinned
  OK(cudaFreeHost(block));
  OK(cudaMallocManaged(&block, 64, cudaMemAttachGlobal));  // @alloc
  OPAQUE(realloc(block, 128));                             // @bad-free by=realloc
}
