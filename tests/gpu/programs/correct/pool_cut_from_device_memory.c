// options: --leaks
// options: --pools "$SOURCES/../gpu/programs/device_pool.toml"
// seen: cache unknown_frees=0
#include "device_pool.h"

int main(void) {
  char host[256];
  open_pool();
  void* first = cut(256);
  void* second = cut(256);
  OK(cudaMemcpy(host, second, 256, cudaMemcpyDeviceToHost));
  give_back(first);
  give_back(second);
  OK(cudaMemset(chunk, 0, MiB));  // the pool's own business
  OK(cudaFree(chunk));
}
