// error: mismatched-free allocator=cuda-ipc
// error: double-free allocator=cuda-ipc
#include "gpu_support.h"

int main(void) {
  const cudaIpcMemHandle_t handle = handle_from_other_process(4096);
  void* block;
  for (int round = 0; round < 2; ++round)
    OK(cudaIpcOpenMemHandle(&block, handle, cudaIpcMemLazyEnablePeerAccess));  // @alloc
  FAILS(cudaFree(block));  // @bad-free kind=mismatched-free
  OK(cudaIpcCloseMemHandle(block));
  OK(cudaIpcCloseMemHandle(block));     // @free
  FAILS(cudaIpcCloseMemHandle(block));  // @bad-free kind=double-free
}
