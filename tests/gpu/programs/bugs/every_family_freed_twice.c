// only: shared static stripped per_thread hip hygon
// error: double-free allocator=cuda-device size=100 device=0 count=1
// error: double-free allocator=cuda-device size=200
// error: double-free allocator=cuda-managed size=300
// error: double-free allocator=cuda-pinned size=400
// error: double-free allocator=cuda-registered size=8192
// error: double-free allocator=cuda-array
#include "gpu_support.h"

int main(void) {
  void* block;
  OK(cudaMalloc(&block, 100));                              // @alloc size=100
  OK(cudaFree(block));                                      // @free size=100
  FAILS(cudaFree(block));                                   // @bad-free size=100
  OK(cudaMallocAsync(&block, 200, NULL));                   // @alloc size=200
  OK(cudaFreeAsync(block, NULL));                           // @free
  FAILS(cudaFreeAsync(block, NULL));                        // @bad-free
  OK(cudaMallocManaged(&block, 300, cudaMemAttachGlobal));  // @alloc size=300
  OK(cudaFree(block));                                      // @free
  FAILS(cudaFree(block));                                   // @bad-free
  OK(cudaMallocHost(&block, 400));                          // @alloc size=400
  OK(cudaFreeHost(block));                                  // @free
  FAILS(cudaFreeHost(block));                               // @bad-free
  block = malloc(8192);
  OK(cudaHostRegister(block, 8192, 0));  // @alloc size=8192
  OK(cudaHostUnregister(block));         // @free
  FAILS(cudaHostUnregister(block));      // @bad-free
  cudaArray_t array;
  OK(cudaMallocArray(&array, &kFloats, 8, 8, 0));  // @alloc
  OK(cudaFreeArray(array));                        // @free
  FAILS(cudaFreeArray(array));                     // @bad-free
}
