// only: driver
// error: double-free allocator=cuda-device detail=ended-in-bulk findings=2
#include "driver_support.h"

int main(void) {
  CUdeviceptr of_own, of_primary;
  use_primary_context();
  OK(cuMemAlloc(&of_primary, 64));  // @alloc
  CUcontext own = use_new_context();
  OK(cuMemAlloc(&of_own, 64));       // @alloc
  OK(cuCtxDestroy(own));             // @free
  FAILS(cuMemFree(of_own));          // @bad-free
  OK(cuDevicePrimaryCtxRelease(0));  // @free
  use_primary_context();
  FAILS(cuMemFree(of_primary));  // @bad-free
}
