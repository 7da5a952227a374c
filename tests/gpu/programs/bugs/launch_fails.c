// only: shared static stripped hip
// warning: gpu-error detail=no-device-code status=209 kernel="scale(float*, int)" device=1 count=1
// [shared] says: cudaErrorNoKernelImageForDevice
// [static] says: cudaErrorNoKernelImageForDevice
// [stripped] says: CUDA_ERROR_NO_BINARY_FOR_GPU
// [shared] says: sm_90
// [stripped] says: sm_90
// [hip] says: hipErrorNoBinaryForGpu
// [hip] says: gfx906
#include "gpu_support.h"

int main(void) {
  OK(cudaSetDevice(1));
  OK(launch_empty_kernel());
  stand_in_refuse_next_launch();
  FAILS(launch_empty_kernel());  // @call
}
