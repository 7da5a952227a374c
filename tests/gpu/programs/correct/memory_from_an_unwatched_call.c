// The runtime accepts these pointers, though one is unknown and one was last seen to be freed.
#include "gpu_support.h"

int main(void) {
  char host[512];
  void* freed;
  OK(cudaMalloc(&freed, 100));
  OK(cudaFree(freed));
  void* const blocks[] = {stand_in_unseen_block(512), stand_in_unseen_block(512)};
  CHECK(blocks[0] == freed);
  for (int index = 0; index < 2; ++index) {
    OK(cudaMemcpy(host, blocks[index], 512, cudaMemcpyDeviceToHost));
    OK(cudaFree(blocks[index]));
  }
}
