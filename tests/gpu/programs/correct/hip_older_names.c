// only: hip
// options: --leaks
#include "gpu_support.h"

int main(void) {
  void* block;
  size_t pitch;
  OK(hipExtMallocWithFlags(&block, 64, 0));
  OK(hipFree(block));
  OK(hipMemAllocPitch(&block, &pitch, 64, 2, 4));
  OK(hipFree(block));
  OK(hipHostAlloc(&block, 64, 0));
  OK(hipFreeHost(block));
  OK(hipMemAllocHost(&block, 64));
  OK(hipHostFree(block));

  hipMemGenericAllocationHandle_t memory;
  OK(hipMemAddressReserve(&block, 2 * MiB, 0, NULL, 0));
  OK(hipMemCreate(&memory, 2 * MiB, &(hipMemAllocationProp){0}, 0));
  OK(hipMemMap(block, 2 * MiB, 0, memory, 0));
  OK(hipMemRelease(memory));
  OK(hipMemset(block, 0, 2 * MiB));
  OK(hipMemUnmap(block, 2 * MiB));
  OK(hipMemAddressFree(block, 2 * MiB));
}
