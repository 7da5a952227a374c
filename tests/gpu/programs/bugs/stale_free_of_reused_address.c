// The stale free is the bug, and looks right: only the owner's free fails.
// error: double-free allocator=cuda-device count=1
#include "gpu_support.h"

int main(void) {
  void *old, *current;
  OK(cudaMalloc(&old, 100));      // @previous-alloc
  OK(cudaFree(old));              // @previous-free
  OK(cudaMalloc(&current, 100));  // @alloc
  CHECK(current == old);
  OK(cudaFree(old));         // @free
  FAILS(cudaFree(current));  // @bad-free
}
