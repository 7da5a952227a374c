#include "gpu_support.h"

int main(void) {
  char* heap = aligned_alloc(4096, 4 * 4096);
  void* device;
  OK(cudaMalloc(&device, 4 * 4096));
  OK(cudaHostRegister(heap + 4096, 4096, 0));
  OK(cudaMemcpy(device, heap + 4096, 4096, cudaMemcpyHostToDevice));
  OK(cudaHostUnregister(heap + 4096));
  OK(cudaMemcpy(device, heap + 4096, 3 * 4096, cudaMemcpyHostToDevice));
  OK(cudaHostRegister(heap, 4096, 0));
  OK(cudaHostUnregister(heap));
  OK(cudaMemcpy(heap, device, 4 * 4096, cudaMemcpyDeviceToHost));
  free(heap);
}
