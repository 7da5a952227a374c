// only: shared static stripped hip
// warning: gpu-error findings=2
#include "gpu_support.h"

static void show(cudaError_t status) { printf("%d, then %d\n", status, cudaPeekAtLastError()); }

int main(void) {
  void* block = &block;
  show(cudaMalloc(&block, 2UL * StandInDeviceBytes));
  printf("untouched: %d\n", block == &block);
  show(cudaMalloc(&block, 64));
  show(cudaMemset(block, 0, 64));
  show(cudaFree(block));
  show(cudaGetLastError());
  stand_in_refuse_next_launch();
  show(launch_empty_kernel());
  show(launch_empty_kernel());
  show(cudaGetLastError());
}
