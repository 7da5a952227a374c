// The runtime rejects each, so the block is still there for the right one.
// error: mismatched-free allocator=heap findings=2
// error: mismatched-free allocator=cuda-device findings=3
// error: mismatched-free allocator=cuda-managed
// error: mismatched-free allocator=cuda-pinned
// error: mismatched-free allocator=cuda-registered
// error: mismatched-free allocator=cuda-array
#include "gpu_support.h"

int main(void) {
  void* block = malloc(8192);            // @alloc allocator=heap
  FAILS(cudaFree(block));                // @bad-free allocator=heap
  FAILS(cudaFreeHost(block));            // @bad-free allocator=heap
  OK(cudaHostRegister(block, 8192, 0));  // @alloc
  FAILS(cudaFreeHost(block));            // @bad-free allocator=cuda-registered
  OK(cudaHostUnregister(block));
  free(block);

  OK(cudaMalloc(&block, 64));           // @alloc
  FAILS(cudaFreeHost(block));           // @bad-free
  FAILS(cudaHostUnregister(block));     // @bad-free
  FAILS(cudaIpcCloseMemHandle(block));  // @bad-free
  OK(cudaFree(block));

  OK(cudaMallocManaged(&block, 64, cudaMemAttachGlobal));  // @alloc
  FAILS(cudaFreeHost(block));                              // @bad-free
  OK(cudaFree(block));

  OK(cudaMallocHost(&block, 64));    // @alloc
  FAILS(cudaHostUnregister(block));  // @bad-free
  OK(cudaFreeHost(block));

  cudaArray_t array;
  OK(cudaMallocArray(&array, &kFloats, 8, 8, 0));  // @alloc
  FAILS(cudaFree(array));                          // @bad-free allocator=cuda-array
  OK(cudaFreeArray(array));
}
