// only: driver
// error: mismatched-free allocator=cuda-reserved
// error: double-free allocator=cuda-mapped size=2097152
// error: double-free allocator=cuda-physical size=2097152
// error: double-free allocator=cuda-reserved size=4194304
#include "driver_support.h"

int main(void) {
  CUdeviceptr range;
  CUmemGenericAllocationHandle memory;
  use_primary_context();
  OK(cuMemAddressReserve(&range, 2 * Granule, 0, 0, 0));  // @alloc
  OK(cuMemCreate(&memory, Granule, &kOnFirstDevice, 0));  // @alloc
  OK(cuMemMap(range, Granule, 0, memory, 0));             // @alloc
  FAILS(cuMemFree(range));                                // @bad-free kind=mismatched-free
  OK(cuMemUnmap(range, Granule));                         // @free
  FAILS(cuMemUnmap(range, Granule));                      // @bad-free allocator=cuda-mapped
  OK(cuMemRelease(memory));                               // @free
  FAILS(cuMemRelease(memory));                            // @bad-free allocator=cuda-physical
  OK(cuMemAddressFree(range, 2 * Granule));               // @free
  FAILS(cuMemAddressFree(range, 2 * Granule));            // @bad-free allocator=cuda-reserved
}
