// A build without a GPU often defines these over the heap.
// only: unlinked
#include "slab.h"

HOOKABLE int cudaMalloc(void** block, size_t size) { return (*block = malloc(size)) == NULL; }

HOOKABLE int cudaFree(void* block) {
  free(block);
  return 0;
}

int main(void) {
  void* block;
  for (int round = 0; round < 3; ++round) CHECK(cudaMalloc(&block, 64) == 0 && cudaFree(block) == 0);
}
