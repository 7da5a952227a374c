// Of the freed blocks that have held the address, the later one is named, though the other starts nearer.
// only: shared
// options: --heap system --quarantine 512K
// error: use-after-free allocator=heap size=120000
#include "gpu_support.h"

enum { Part = 70000, Fillers = 16 };

int main(void) {
  void* device;
  OK(cudaMalloc(&device, 8));
  char* first = malloc(Part);
  char* second = malloc(Part);
  CHECK(malloc(Part) != NULL);  // keeps those two apart from the rest
  void* fillers[Fillers];
  for (int index = 0; index < Fillers; ++index) fillers[index] = malloc(Part);
  free(first);
  free(second);
  // This ends their quarantine.
  for (int index = 0; index < Fillers; ++index) free(fillers[index]);

  char* later = malloc(120000);  // @alloc
  CHECK(later == first && second < later + 100000);
  free(later);                                                    // @free
  cudaMemcpy(device, later + 100000, 8, cudaMemcpyHostToDevice);  // @call
}
