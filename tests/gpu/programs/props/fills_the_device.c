// Holds memory from three lines on the first device and from one on the second, and then asks for too much.
#include "gpu_support.h"

int main(void) {
  void *block, *temporary;
  OK(cudaSetDevice(1));
  OK(cudaMalloc(&block, 900 * MiB));
  OK(cudaDeviceReset());
  OK(cudaMalloc(&block, 800 * MiB));
  OK(cudaSetDevice(0));
  OK(cudaMallocHost(&block, 3 * MiB));
  OK(cudaMalloc(&temporary, 1000 * MiB));
  OK(cudaFree(temporary));
  OK(cudaMalloc(&block, 10 * MiB));
  for (int layer = 0; layer < OPAQUE(6); ++layer) OK(cudaMalloc(&block, 100 * MiB));
  OK(cudaMalloc(&temporary, 300 * MiB));
  FAILS(cudaMalloc(&block, 200 * MiB));
  OK(cudaFree(temporary));
}
