// "Not ready", and a free from a destructor that runs after the runtime's own.
#include <errno.h>

#include "gpu_support.h"

static void* workspace;

static void tidy_up(void) { printf("at exit: %d\n", cudaFree(workspace)); }

int main(void) {
  atexit(tidy_up);
  OK(cudaMalloc(&workspace, 64));
  errno = EDOM;
  const cudaError_t status = cudaStreamQuery(NULL);
  printf("%d %d\n", status == cudaSuccess || status == cudaErrorNotReady, errno == EDOM);
}
