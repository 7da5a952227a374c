// only: shared stripped
// options: --leaks
#include "gpu_support.h"

int main(void) {
  cudaGraph_t graph;
  cudaGraphNode_t first, second, last;
  cudaGraphExec_t executable;
  struct cudaMemAllocNodeParams scratch = {
      .poolProps = {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}},
      .bytesize = 256};
  struct cudaMemAllocNodeParams result = scratch;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemAllocNode(&first, graph, NULL, 0, &scratch));
  OK(cudaGraphAddMemAllocNode(&second, graph, &first, 1, &result));
  OK(cudaGraphAddMemFreeNode(&last, graph, &second, 1, scratch.dptr));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  for (int round = 0; round < 4; ++round) {
    OK(cudaGraphLaunch(executable, NULL));
    OK(cudaMemset(result.dptr, 0, 256));
    OK(cudaDeviceSynchronize());
    if (round != 1) OK(cudaFree(result.dptr));
  }
}
