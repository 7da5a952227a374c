// options: --leaks
#include "gpu_support.h"

int main(void) {
  int devices;
  OK(cudaGetDeviceCount(&devices));
  if (devices < 2) return 0;
  void *block, *pinned;
  OK(cudaSetDevice(1));
  OK(cudaMalloc(&block, 4096));
  OK(cudaMallocHost(&pinned, 4096));
  OK(cudaSetDevice(0));
  OK(cudaDeviceReset());
  OK(cudaMemcpy(block, pinned, 4096, cudaMemcpyDefault));
  OK(cudaFree(block));
  OK(cudaFreeHost(pinned));
}
