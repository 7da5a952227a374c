// For the vendors' own libraries: prints what each call returns and leaves as the last error.
// only: real_shared real_static real_stripped real_hip
#include "gpu_support.h"

#define SHOW(call) show(#call, call)

static void show(const char* call, cudaError_t status) {
  printf("%s: %s, ", call, cudaGetErrorName(status));
  printf("then %d\n", cudaPeekAtLastError());
}

int main(void) {
  char host[64];
  void* block = NULL;
  size_t pitch;
  struct cudaPitchedPtr volume;
  cudaArray_t array;
  SHOW(cudaMalloc(&block, 64));
  if (block) return puts("there is a device") < 0;
  SHOW(cudaMallocPitch(&block, &pitch, 64, 2));
  SHOW(cudaMalloc3D(&volume, (struct cudaExtent){64, 2, 2}));
  SHOW(cudaMallocManaged(&block, 64, cudaMemAttachGlobal));
  SHOW(cudaMallocHost(&block, 64));
  SHOW(cudaMallocAsync(&block, 64, NULL));
  SHOW(cudaMallocArray(&array, &kFloats, 8, 8, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaIpcOpenMemHandle(&block, (cudaIpcMemHandle_t){0}, cudaIpcMemLazyEnablePeerAccess));
  SHOW(cudaMemcpy(NULL, host, sizeof host, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(NULL, 8, host, 8, 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(NULL, 0, 64));
  SHOW(cudaDeviceSynchronize());
  // A runtime that cannot start rejects every pointer, which says nothing about them.
  SHOW(cudaHostUnregister(host));
  SHOW(cudaFree(NULL));
  SHOW(cudaFreeHost(NULL));
  SHOW(cudaDeviceReset());
  SHOW(cudaGetLastError());
}
