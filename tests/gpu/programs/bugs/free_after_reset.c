// only: shared static stripped hip
// error: double-free allocator=cuda-device detail=ended-in-bulk
// error: double-free allocator=cuda-pinned detail=ended-in-bulk
// error: double-free allocator=cuda-managed detail=ended-in-bulk
#include "gpu_support.h"

int main(void) {
  void *device, *pinned, *managed;
  OK(cudaMalloc(&device, 64));                               // @alloc
  OK(cudaMallocHost(&pinned, 64));                           // @alloc
  OK(cudaMallocManaged(&managed, 64, cudaMemAttachGlobal));  // @alloc
  OK(cudaDeviceReset());                                     // @free
  FAILS(cudaFree(device));                                   // @bad-free
  FAILS(cudaFreeHost(pinned));                               // @bad-free
  FAILS(cudaFree(managed));                                  // @bad-free
}
