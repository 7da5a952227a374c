// error: double-free allocator=cuda-device count=3
#include "gpu_support.h"

static pthread_barrier_t ready;

static void* drop(void* block) {
  OK(cudaSetDevice(0));
  pthread_barrier_wait(&ready);
  cudaFree(block);  // @free @bad-free
  return NULL;
}

int main(void) {
  void* block;
  pthread_t threads[4];
  pthread_barrier_init(&ready, NULL, 4);
  OK(cudaMalloc(&block, 64));  // @alloc
  for (int index = 0; index < 4; ++index) threads[index] = start_thread(drop, block);
  for (int index = 0; index < 4; ++index) join_thread(threads[index]);
}
