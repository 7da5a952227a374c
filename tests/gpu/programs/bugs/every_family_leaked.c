// only: shared static stripped hip
// options: --leaks
// warning: leak allocator=cuda-device size=100 count=3 leaked_bytes=300 device=0
// warning: leak allocator=cuda-device size=1024
// warning: leak allocator=cuda-device size=3072
// warning: leak allocator=cuda-device size=200
// warning: leak allocator=cuda-managed size=300
// warning: leak allocator=cuda-pinned size=400
// warning: leak allocator=cuda-array findings=2
#include "gpu_support.h"

int main(void) {
  void* block;
  size_t pitch;
  struct cudaPitchedPtr volume;
  cudaArray_t array;
  cudaMipmappedArray_t levels;
  for (int index = 0; index < OPAQUE(3); ++index) OK(cudaMalloc(&block, 100));          // @alloc size=100
  OK(cudaMallocPitch(&block, &pitch, 100, 2));                                          // @alloc size=1024
  OK(cudaMalloc3D(&volume, (struct cudaExtent){100, 2, 3}));                            // @alloc size=3072
  OK(cudaMallocAsync(&block, 200, NULL));                                               // @alloc size=200
  OK(cudaMallocManaged(&block, 300, cudaMemAttachGlobal));                              // @alloc size=300
  OK(cudaMallocHost(&block, 400));                                                      // @alloc size=400
  OK(cudaMallocArray(&array, &kFloats, 8, 8, 0));                                       // @alloc
  OK(cudaMallocMipmappedArray(&levels, &kFloats, (struct cudaExtent){8, 8, 0}, 2, 0));  // @alloc
}
