// error: use-after-free allocator=cuda-device detail=buffer-read
// error: use-after-free allocator=cuda-device detail=buffer-written
// error: use-after-free allocator=heap detail=buffer-read
#include "gpu_support.h"

int main(void) {
  char host[64];
  char *live, *device;
  OK(cudaMalloc((void**)&live, 64));
  OK(cudaMalloc((void**)&device, 128));                       // @alloc
  char* heap = malloc(64);                                    // @alloc
  OK(cudaFree(device));                                       // @free
  free(heap);                                                 // @free
  cudaMemcpy(host, device + 64, 64, cudaMemcpyDeviceToHost);  // @call
  cudaMemset(device, 0, 128);                                 // @call
  cudaMemcpy(live, heap, 64, cudaMemcpyHostToDevice);         // @call allocator=heap
}
