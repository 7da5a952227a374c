// only: shared stripped
// options: --leaks
#include "gpu_support.h"

int main(void) {
  void* block;
  OK(cudaMallocAsync(&block, 4096, NULL));
  OK(cudaDeviceSynchronize());
  OK(cudaDeviceReset());
  OK(cudaMemset(block, 0, 4096));
  OK(cudaFree(block));
}
