// error: double-free allocator=cuda-device count=2
#include "gpu_support.h"

int main(void) {
  const pid_t child = fork();
  void* block;
  OK(cudaMalloc(&block, 64));  // @alloc
  OK(cudaFree(block));         // @free
  FAILS(cudaFree(block));      // @bad-free
  if (child != 0) await_success(child);
}
