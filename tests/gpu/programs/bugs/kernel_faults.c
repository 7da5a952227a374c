// Every call after it fails alike, and that is one finding. No free here is at fault.
// warning: gpu-error detail=kernel-fault status=700 count=4
// says: earlier kernel
// [shared] says: compute-sanitizer
#include "gpu_support.h"

int main(void) {
  void *block, *other;
  OK(cudaMalloc(&block, 64));
  stand_in_fault_next_kernel();
  OK(launch_empty_kernel());
  FAILS(cudaDeviceSynchronize());  // @call
  FAILS(cudaMemset(block, 0, 64));
  FAILS(cudaMalloc(&other, 64));
  FAILS(cudaFree(block));
}
