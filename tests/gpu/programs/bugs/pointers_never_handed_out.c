// error: invalid-free where=interior allocator=cuda-device size=8192
// error: invalid-free where=interior allocator=cuda-pinned
// error: invalid-free where=stack
// error: invalid-free where=static
// error: invalid-free where=unmapped
#include "gpu_support.h"

int main(void) {
  static char table[64];
  char* rows;
  OK(cudaMalloc((void**)&rows, 8192));      // @alloc
  cudaFree(rows + 256);                     // @bad-free where=interior
  OK(cudaMallocHost((void**)&rows, 8192));  // @alloc
  cudaFreeHost(rows + 8191);                // @bad-free where=interior
  FAILS(cudaFree(&rows));                   // @bad-free where=stack
  FAILS(cudaFree(table));                   // @bad-free where=static
  FAILS(cudaFree((void*)0x123400));         // @bad-free where=unmapped
}
