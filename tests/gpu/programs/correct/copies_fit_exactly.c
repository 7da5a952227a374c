// only: shared stripped per_thread hip
#include "gpu_support.h"

int main(void) {
  char *device, *image, *pinned, *managed;
  char* heap = malloc(1000);
  char stack[1000];
  static char table[1000];
  size_t pitch;
  OK(cudaMalloc((void**)&device, 1000));
  OK(cudaMallocHost((void**)&pinned, 1000));
  OK(cudaMallocManaged((void**)&managed, 1000, cudaMemAttachGlobal));
  char* const hosts[] = {heap, stack, table, pinned, managed};
  for (int index = 0; index < 5; ++index) {
    OK(cudaMemcpy(hosts[index], device, 1000, cudaMemcpyDefault));
    OK(cudaMemcpy(device + 999, hosts[index] + 999, 1, cudaMemcpyDefault));
    OK(cudaMemcpyAsync(device + 1, hosts[index], 999, cudaMemcpyDefault, NULL));
    OK(cudaDeviceSynchronize());
  }
  OK(cudaMemset(device + 10, 0, 990));
  OK(cudaMemcpyPeer(device + 500, 0, device, 0, 500));

  // The last row needs its width, not the pitch.
  OK(cudaMallocPitch((void**)&image, &pitch, 100, 4));
  OK(cudaMemcpy2D(image, pitch, heap, 300, 100, 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2D(heap, 300, image, pitch, 100, 4, cudaMemcpyDeviceToHost));
  OK(cudaMemset2D(device, 300, 0, 100, 4));
  OK(cudaMemset(image, 0, pitch * 4));
  free(heap);
}
