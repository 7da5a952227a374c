// As PyTorch's expandable segments do.
// only: driver
// options: --leaks
#include "driver_support.h"

int main(void) {
  CUdeviceptr range;
  CUmemGenericAllocationHandle pieces[3], again;
  use_primary_context();
  OK(cuMemAddressReserve(&range, 8 * Granule, 0, 0, 0));
  for (int round = 0; round < 2; ++round) {
    for (int index = 0; index < 3; ++index) {
      OK(cuMemCreate(&pieces[index], Granule, &kOnFirstDevice, 0));
      OK(cuMemMap(range + index * Granule, Granule, 0, pieces[index], 0));
    }
    OK(cuMemSetAccess(range, 3 * Granule, &kReadAndWrite, 1));
    OK(cuMemsetD8(range + 8, 0, 3 * Granule - 8));
    OK(cuCtxSynchronize());

    OK(cuMemRetainAllocationHandle(&again, (void*)(range + 100)));
    CHECK(again == pieces[0]);
    OK(cuMemRelease(again));
    for (int index = 0; index < 3; ++index) OK(cuMemRelease(pieces[index]));
    // The mapping keeps the memory, so a handle that was released can be had again.
    OK(cuMemRetainAllocationHandle(&again, (void*)(range + Granule)));
    OK(cuMemRelease(again));

    OK(cuMemUnmap(range + 2 * Granule, Granule));
    OK(cuMemUnmap(range, 2 * Granule));
  }
  OK(cuMemAddressFree(range, 8 * Granule));
}
