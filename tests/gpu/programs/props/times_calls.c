// For the benchmark: prints the nanoseconds that one call takes.
// Its arguments are `launch`, `copy`, `copy-inside`, `copy-local` or `allocation`, and the number of calls.
// only: shared stripped hip
#include <time.h>

#include "gpu_support.h"

static double cpu_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int count, char** arguments) {
  CHECK(count == 3);
  const long calls = atol(arguments[2]);
  char* host = calloc(1, 256);
  void* blocks[64];
  for (int index = 0; index < 64; ++index) OK(cudaMalloc(&blocks[index], 256));

  const double start = cpu_nanoseconds();
  if (strcmp(arguments[1], "launch") == 0) {
    for (long call = 0; call < calls; ++call) OK(launch_empty_kernel());
  } else if (strcmp(arguments[1], "copy") == 0) {
    for (long call = 0; call < calls; ++call)
      OK(cudaMemcpy(blocks[call % 64], host, 256, cudaMemcpyHostToDevice));
  } else if (strcmp(arguments[1], "copy-inside") == 0) {
    for (long call = 0; call < calls; ++call)
      OK(cudaMemcpy((char*)blocks[0] + call % 200, host + call % 100, 8, cudaMemcpyHostToDevice));
  } else if (strcmp(arguments[1], "copy-local") == 0) {
    for (long call = 0, result; call < calls; ++call)
      OK(cudaMemcpy(&result, blocks[call % 64], sizeof result, cudaMemcpyDeviceToHost));
  } else {
    for (long pair = 0; pair < calls / 2; ++pair) {
      OK(cudaFree(blocks[pair % 64]));
      OK(cudaMalloc(&blocks[pair % 64], 256));
    }
  }
  printf("%.1f\n", (cpu_nanoseconds() - start) / (double)calls);
}
