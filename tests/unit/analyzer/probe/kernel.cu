#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__global__ void fill(int* cell) { *cell = 1; }
