// The heap gives large blocks back to the kernel, and the runtime takes their addresses.
// options: --quarantine 0
#include "gpu_support.h"

int main(void) {
  void* device;
  OK(cudaFree(NULL));
  for (int round = 0; round < 4; ++round) {
    free(OPAQUE(malloc(64 * MiB)));
    OK(cudaMalloc(&device, 64 * MiB));
    OK(cudaMemset((char*)device + MiB, 0, 63 * MiB));
    OK(cudaFree(device));
  }
}
