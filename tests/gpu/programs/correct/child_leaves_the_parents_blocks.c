// A child cannot use its parent's device, so the blocks are not its to free.
// options: --leaks
#include "gpu_support.h"

int main(void) {
  void* block;
  OK(cudaMalloc(&block, 64));
  const pid_t child = fork();
  if (child == 0) {
    churn(100);
    exit(0);
  }
  await_success(child);
  OK(cudaMemset(block, 0, 64));
  OK(cudaFree(block));
}
