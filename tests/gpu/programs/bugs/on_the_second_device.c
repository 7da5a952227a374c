// A block is its own device's, whichever is current when it is freed, and whichever thread is asked.
// error: double-free device=1 size=64
// error: double-free device=0 size=1024
#include "gpu_support.h"

static void* allocate_on_first(void* block) {
  OK(cudaMalloc(&block, 1024));  // @alloc
  return block;
}

int main(void) {
  void* second;
  OK(cudaSetDevice(1));
  void* first = in_thread(allocate_on_first, NULL);
  OK(cudaMalloc(&second, 64));  // @alloc
  OK(cudaSetDevice(0));
  for (int round = 0; round < 2; ++round) {
    cudaFree(first);   // @free @bad-free
    cudaFree(second);  // @free @bad-free
  }
}
