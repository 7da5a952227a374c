// only: hip
// error: double-free allocator=hip-device detail=ended-in-bulk device=1
#include "gpu_support.h"

int main(void) {
  void* block;
  OK(hipSetDevice(1));
  OK(hipMallocAsync(&block, 64, NULL));  // @alloc by=hipMallocAsync
  OK(hipDeviceReset());                  // @free by=hipDeviceReset
  FAILS(hipFreeAsync(block, NULL));      // @bad-free by=hipFreeAsync
}
