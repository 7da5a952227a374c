// only: driver
// error: overflow size=1000 given=1002
// error: overflow size=1000 given=1004
// error: overflow size=1000 given=1008
// error: overflow size=1000 given=200 offset=801
#include "driver_support.h"

int main(void) {
  static char table[4096];
  CUdeviceptr block;
  use_primary_context();
  OK(cuMemAlloc(&block, 1000));  // @alloc
  OK(cuMemsetD16(block, 0, 500));
  OK(cuMemsetD32(block, 0, 250));
  cuMemsetD16(block, 0, 501);            // @call given=1002
  cuMemsetD32(block, 0, 251);            // @call given=1004
  cuMemsetD2D32(block, 504, 0, 126, 2);  // @call given=1008
  CUDA_MEMCPY2D job = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                       .srcHost = table,
                       .srcPitch = 100,
                       .srcDevice = block + 999,  // not used for host memory
                       .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                       .dstDevice = block,
                       .dstPitch = 101,
                       .dstY = 7,
                       .dstXInBytes = 1,
                       .WidthInBytes = 99,
                       .Height = 2};
  OK(cuMemcpy2DUnaligned(&job));
  job.dstPitch = 100, job.dstY = 8, job.dstXInBytes = 0, job.dstDevice = block + 1, job.WidthInBytes = 100;
  cuMemcpy2DUnaligned(&job);  // @call offset=801
}
