// The same pointers are sound at first, so nothing that the shim remembers of them may hide what follows.
// error: overflow size=600 findings=2
// error: use-after-free size=600 findings=2
#include "gpu_support.h"

int main(void) {
  char *device, *first, *host = malloc(600);
  OK(cudaMalloc((void**)&first, 1000));
  for (int turn = 0; turn < 3; ++turn) OK(cudaMemcpy(first + 500, host + 100, 400, cudaMemcpyHostToDevice));
  OK(cudaFree(first));
  OK(cudaMalloc((void**)&device, 600));
  cudaMemcpy(device + 500, host + 100, 400, cudaMemcpyHostToDevice);  // @call kind=overflow
  cudaMemcpy(device + 1, host + 100, 501, cudaMemcpyHostToDevice);    // @call kind=overflow
  free(host);
  cudaMemcpy(device + 500, host + 100, 4, cudaMemcpyHostToDevice);  // @call kind=use-after-free
  OK(cudaFree(device));
  cudaMemset(device + 500, 0, 4);  // @call kind=use-after-free
}
