// With --leaks, a free that went unseen would show.
// only: shared static stripped per_thread hip hygon
// options: --leaks
#include "gpu_support.h"

int main(void) {
  void* block;
  size_t pitch;
  OK(cudaMalloc(&block, 100));
  OK(cudaFree(block));
  OK(cudaMallocPitch(&block, &pitch, 100, 7));
  OK(cudaFree(block));
  struct cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, (struct cudaExtent){100, 7, 3}));
  OK(cudaFree(volume.ptr));
  OK(cudaMallocManaged(&block, 100, cudaMemAttachGlobal));
  OK(cudaFree(memset(block, 1, 100)));
  OK(cudaMallocHost(&block, 100));
  OK(cudaFreeHost(memset(block, 1, 100)));
  OK(cudaHostAlloc(&block, 100, 0));
  OK(cudaFreeHost(block));

  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocAsync(&block, 100, NULL));
  OK(cudaFreeAsync(block, NULL));
  OK(cudaMallocFromPoolAsync(&block, 100, pool, NULL));
  OK(cudaFree(block));
  OK(cudaMalloc(&block, 100));
  OK(cudaFreeAsync(block, NULL));

  cudaArray_t array;
  cudaMipmappedArray_t levels;
  OK(cudaMallocArray(&array, &kFloats, 64, 64, 0));
  OK(cudaFreeArray(array));
  OK(cudaMalloc3DArray(&array, &kFloats, (struct cudaExtent){8, 8, 8}, 0));
  OK(cudaFreeArray(array));
  OK(cudaMallocMipmappedArray(&levels, &kFloats, (struct cudaExtent){8, 8, 0}, 2, 0));
  OK(cudaFreeMipmappedArray(levels));

  block = malloc(8192);
  for (int round = 0; round < 2; ++round) {
    OK(cudaHostRegister(block, 8192, 0));
    OK(cudaHostUnregister(block));
  }
  free(block);
}
