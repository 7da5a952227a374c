// Each launch makes the captured address live again.
// only: shared stripped per_thread
// options: --leaks
#include "gpu_support.h"

int main(void) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t produce, consume;
  void *scratch, *result;
  char copy[256];
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&scratch, 256, stream));
  OK(cudaMallocAsync(&result, 256, stream));
  OK(cudaMemcpyAsync(result, scratch, 256, cudaMemcpyDeviceToDevice, stream));
  OK(cudaFreeAsync(scratch, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiateWithFlags(&produce, graph, 0));
  for (int round = 0; round < 3; ++round) {
    OK(cudaGraphLaunch(produce, stream));
    OK(cudaStreamSynchronize(stream));
    OK(cudaMemcpy(copy, result, 256, cudaMemcpyDeviceToHost));
    OK(round == 1 ? cudaFreeAsync(result, stream) : cudaFree(result));
  }

  // Captured while the block is not there, and run while it is.
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemsetAsync(result, 0, 256, stream));
  OK(cudaFreeAsync(result, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiateWithFlags(&consume, graph, 0));
  OK(cudaGraphLaunch(produce, stream));
  OK(cudaMemcpyAsync(copy, result, 256, cudaMemcpyDeviceToHost, stream));
  OK(cudaGraphLaunch(consume, stream));
  OK(cudaStreamSynchronize(stream));
}
