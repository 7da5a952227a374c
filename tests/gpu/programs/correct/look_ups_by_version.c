// A name means another function, with other arguments, in another version.
// only: driver
// options: --leaks
#include "driver_support.h"

int main(void) {
  void* function = &function;
  CUdriverProcAddressQueryResult found;
  use_primary_context();
  printf("%d ", cuGetProcAddress("cuMemAllocNever", &function, 13000, 0, &found));
  printf("%d %d\n", function == NULL, found);

  OK(cuGetProcAddress("cuMemAlloc", &function, 3000, 0, NULL));
  unsigned narrow[2] = {0, 0xdeadbeef};
  for (int round = 0; function && round < 2; ++round)
    ((CUresult(*)(unsigned*, unsigned))function)(narrow, 64);
  printf("%x\n", narrow[1]);

  // The first form has no fifth argument.
  OK(cuGetProcAddress("cuGetProcAddress", &function, 11030, 0, NULL));
  CUresult (*look_up)(const char*, void**, int, cuuint64_t, void*) = function;
  OK(look_up("cuMemFree", &function, 11030, 0, (void*)1));
  CUdeviceptr block;
  OK(cuMemAlloc(&block, 64));
  OK(((CUresult(*)(CUdeviceptr))function)(block));
}
