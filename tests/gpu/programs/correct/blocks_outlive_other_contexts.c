// only: driver
// options: --leaks
#include "driver_support.h"

int main(void) {
  CUdeviceptr of_primary, of_own, ordered;
  CUmemGenericAllocationHandle physical;
  use_primary_context();
  OK(cuMemAlloc(&of_primary, 64));
  use_primary_context();
  OK(cuDevicePrimaryCtxRelease(0));  // one reference remains

  CUcontext own = use_new_context();
  OK(cuMemAlloc(&of_own, 64));
  OK(cudaDeviceReset());  // frees nothing while a context of the program's own is current
  OK(cuMemsetD8(of_own, 0, 64));
  OK(cuMemFree(of_own));
  OK(cuMemAllocAsync(&ordered, 64, NULL));
  OK(cuMemCreate(&physical, Granule, &kOnFirstDevice, 0));
  OK(cuCtxSynchronize());
  OK(cuCtxDestroy(own));

  OK(cuMemsetD8(of_primary, 0, 64));
  OK(cuMemsetD8(ordered, 0, 64));
  OK(cuMemFree(of_primary));
  OK(cuMemFree(ordered));
  OK(cuMemRelease(physical));
}
