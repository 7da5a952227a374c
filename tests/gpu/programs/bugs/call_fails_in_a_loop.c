// warning: gpu-error status=1 count=5
// [shared] says: cudaErrorInvalidValue
#include "gpu_support.h"

int main(void) {
  for (int round = 0; round < OPAQUE(5); ++round) FAILS(cudaMalloc(NULL, 64));  // @call
}
