// An address is another thread's before the call that freed it has returned.
// options: --leaks
// absent: cross-thread-free
#include "gpu_support.h"

static void* work(void* device) {
  char host[512];
  OK(cudaSetDevice(0));
  for (int round = 0; round < 3000; ++round) {
    const size_t size = 1 + (size_t)round * 37 % 512;
    OK(cudaMalloc(&device, size));
    OK(cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost));
    OK(cudaFree(device));
  }
  return NULL;
}

int main(void) {
  pthread_t threads[4];
  OK(cudaFree(NULL));
  for (int index = 0; index < 4; ++index) threads[index] = start_thread(work, NULL);
  for (int index = 0; index < 4; ++index) join_thread(threads[index]);
}
