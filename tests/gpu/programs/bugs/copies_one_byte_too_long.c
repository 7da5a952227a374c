// only: shared static stripped per_thread hip
// error: overflow allocator=cuda-device detail=buffer-written size=1000 given=1001 offset=0
// error: overflow allocator=cuda-device detail=buffer-read size=1000 given=501 offset=500
// error: overflow allocator=cuda-device detail=buffer-written given=2 offset=999
// error: overflow allocator=cuda-pinned detail=buffer-written size=100 given=101
// error: overflow allocator=heap detail=buffer-read size=100 given=101
// error: overflow allocator=heap detail=buffer-written size=100 given=101
#include "gpu_support.h"

int main(void) {
  static char table[2000];
  char *device, *pinned;
  OK(cudaMalloc((void**)&device, 1000));                                    // @alloc
  OK(cudaMallocHost((void**)&pinned, 100));                                 // @alloc
  char* heap = malloc(100);                                                 // @alloc
  cudaMemcpy(device, table, 1001, cudaMemcpyHostToDevice);                  // @call given=1001
  cudaMemcpyAsync(table, device + 500, 501, cudaMemcpyDeviceToHost, NULL);  // @call given=501
  cudaMemset(device + 999, 0, 2);                                           // @call given=2
  cudaMemcpy(pinned, device, 101, cudaMemcpyDefault);                       // @call allocator=cuda-pinned
  cudaMemcpy(device, heap, 101, cudaMemcpyHostToDevice);                    // @call detail=buffer-read
  cudaMemcpy(heap, device, 101, cudaMemcpyDeviceToHost);                    // @call detail=buffer-written
  free(heap);  // the damage is the copy's, and no second finding
}
