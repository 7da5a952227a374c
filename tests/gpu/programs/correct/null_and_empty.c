// options: --leaks
#include "gpu_support.h"

int main(void) {
  void *block, *empty;
  for (int round = 0; round < 2; ++round) {
    OK(cudaFree(NULL));
    OK(cudaFreeHost(NULL));
    OK(cudaFreeArray(NULL));
    OK(cudaMalloc(&empty, 0));
    OK(cudaFree(empty));
  }
  OK(cudaMalloc(&block, 512));
  OK(cudaMemcpy((char*)block + 512, &empty, 0, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(block, 4096, 0, 4096, 0));
  OK(cudaFree(block));
  OK(cudaMemset(block, 0, 0));
}
