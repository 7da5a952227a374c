// note: cross-thread-free allocator=cuda-device size=640
#include "gpu_support.h"

static void* consume(void* batch) {
  name_thread("consumer");
  OK(cudaFree(batch));  // @free on=consumer
  return NULL;
}

int main(void) {
  void* batch;
  OK(cudaMalloc(&batch, 640));  // @alloc
  in_thread(consume, batch);
}
