#include <sys/mman.h>

#include "gpu_support.h"

static void copy_through_mapping_at(void* address, void* device) {
  char* pages = mmap(address, 8 * MiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  OK(cudaMemcpy(device, pages + 64, 4096, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(pages, device, 4096, cudaMemcpyDefault));
  munmap(pages, 8 * MiB);
}

int main(void) {
  void *device, *gone;
  OK(cudaMalloc(&device, 4096));
  OK(cudaMalloc(&gone, 8 * MiB));
  OK(cudaFree(gone));
  copy_through_mapping_at(gone, device);
  OK(cudaMallocHost(&gone, 8 * MiB));
  OK(cudaFreeHost(gone));
  copy_through_mapping_at(gone, device);

  char* heap = malloc(8 * MiB - 4096);
  OK(cudaMemcpy(heap, device, 4096, cudaMemcpyDeviceToHost));
  free(heap);
}
