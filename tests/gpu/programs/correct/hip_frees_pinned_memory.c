// HIP's documentation forbids this, and its runtime accepts it.
// only: hip
// options: --leaks
// note: mismatched-free allocator=hip-pinned
#include "gpu_support.h"

int main(void) {
  void* staging;
  OK(hipHostMalloc(&staging, 64, 0));  // @alloc
  OK(hipFree(staging));                // @bad-free
}
