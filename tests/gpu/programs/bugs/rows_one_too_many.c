// error: overflow allocator=cuda-device detail=buffer-written size=2048 given=2148
// error: overflow allocator=cuda-device detail=buffer-written size=2048 given=1636 offset=413
// error: overflow allocator=heap detail=buffer-read size=999 given=1000
#include "gpu_support.h"

int main(void) {
  static char table[4096];
  char* image;
  size_t pitch;
  OK(cudaMallocPitch((void**)&image, &pitch, 100, 4));  // @alloc
  CHECK(pitch == 512);
  char* heap = malloc(999);                                                // @alloc
  cudaMemcpy2D(image, pitch, table, 100, 100, 5, cudaMemcpyHostToDevice);  // @call given=2148
  cudaMemset2D(image + 413, pitch, 0, 100, 4);                             // @call given=1636
  cudaMemcpy2D(image, pitch, heap, 300, 100, 4, cudaMemcpyHostToDevice);   // @call given=1000
}
