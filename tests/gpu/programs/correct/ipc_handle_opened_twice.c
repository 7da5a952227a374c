// options: --leaks
#include "gpu_support.h"

int main(void) {
  const cudaIpcMemHandle_t handle = handle_from_other_process(2 * MiB);
  void *first, *second;
  OK(cudaIpcOpenMemHandle(&first, handle, cudaIpcMemLazyEnablePeerAccess));
  OK(cudaIpcOpenMemHandle(&second, handle, cudaIpcMemLazyEnablePeerAccess));
  CHECK(first == second);
  OK(cudaIpcCloseMemHandle(first));
  OK(cudaMemset((char*)second + 4096, 0, 2 * MiB - 4096));
  OK(cudaIpcCloseMemHandle(second));
}
