#include "gpu_support.h"

int main(void) {
  void* block;
  OK(cudaMalloc(&block, 64));
  stand_in_refuse_next_launch();
  FAILS(launch_empty_kernel());
  OK(cudaFree(block));
  abort();
}
