// only: driver
// options: --leaks
#include "driver_support.h"

static void* device_block(int way) {
  void* block;
  CUdeviceptr* out = (CUdeviceptr*)&block;
  size_t pitch;
  CUmemoryPool pool;
  OK(cuDeviceGetDefaultMemPool(&pool, 0));
  if (way == 0) OK(cudaMalloc(&block, 64));
  if (way == 1) OK(cudaMallocPitch(&block, &pitch, 64, 2));
  if (way == 2) OK(cuMemAlloc(out, 64));
  if (way == 3) OK(cuMemAllocPitch(out, &pitch, 64, 2, 4));
  if (way == 4) OK(cudaMallocAsync(&block, 64, NULL));
  if (way == 5) OK(cuMemAllocAsync(out, 64, NULL));
  if (way == 6) OK(cuMemAllocFromPoolAsync(out, 64, pool, NULL));
  if (way == 7) OK(cudaMallocManaged(&block, 64, cudaMemAttachGlobal));
  if (way == 8) OK(cuMemAllocManaged(out, 64, CU_MEM_ATTACH_GLOBAL));
  return block;
}

static void* pinned_block(int way) {
  void* block;
  if (way == 0) OK(cudaMallocHost(&block, 64));
  if (way == 1) OK(cudaHostAlloc(&block, 64, 0));
  if (way == 2) OK(cuMemAllocHost(&block, 64));
  if (way == 3) OK(cuMemHostAlloc(&block, 64, 0));
  return block;
}

int main(void) {
  use_primary_context();
  for (int way = 0; way < 9; ++way) {
    OK(cudaFree(device_block(way)));
    OK(cuMemFree((CUdeviceptr)device_block(way)));
  }
  for (int way = 0; way < 7; ++way) {
    OK(cudaFreeAsync(device_block(way), NULL));
    OK(cuMemFreeAsync((CUdeviceptr)device_block(way), NULL));
  }
  for (int way = 0; way < 4; ++way) {
    OK(cudaFreeHost(pinned_block(way)));
    OK(cuMemFreeHost(pinned_block(way)));
  }

  static char table[8192];
  OK(cudaHostRegister(table, sizeof table, 0));
  OK(cuMemHostUnregister(table));
  OK(cuMemHostRegister(table, sizeof table, 0));
  OK(cudaHostUnregister(table));

  CUarray array;
  CUmipmappedArray levels;
  OK(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){8, 8, CU_AD_FORMAT_FLOAT, 1}));
  OK(cudaFreeArray((cudaArray_t)array));
  OK(cudaMallocArray((cudaArray_t*)&array, &kFloats, 8, 8, 0));
  OK(cuArrayDestroy(array));
  OK(cuMipmappedArrayCreate(&levels, &(CUDA_ARRAY3D_DESCRIPTOR){8, 8, 0, CU_AD_FORMAT_FLOAT, 1}, 2));
  OK(cuMipmappedArrayDestroy(levels));
}
