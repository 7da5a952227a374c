// The stand-in libcuda: work on streams. Compiled twice, the second time as the _ptds and _ptsz forms.
#include <utility>

#include "tests/gpu/stand_ins/driver.h"

using namespace stand_in;

namespace {

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
constexpr bool kPerThread = true;
#else
constexpr bool kPerThread = false;
#endif

// A stream that is being captured adds to this graph, and runs nothing.
CUgraph capture_of(CUstream stream) { return stream == nullptr ? nullptr : stream->capture; }

CUresult copy_bytes(uintptr_t to, uintptr_t from, size_t size, CUstream stream = nullptr) {
  return capture_of(stream) != nullptr ? CUDA_SUCCESS : result(copy({to, size}, {from, size}));
}

CUresult copy_rows(const CUDA_MEMCPY2D& job) {
  const uintptr_t to = job.dstMemoryType == CU_MEMORYTYPE_HOST ? address_of(job.dstHost) : job.dstDevice;
  const uintptr_t from = job.srcMemoryType == CU_MEMORYTYPE_HOST ? address_of(job.srcHost) : job.srcDevice;
  return result(
      copy({to + job.dstY * job.dstPitch + job.dstXInBytes, job.WidthInBytes, job.Height, job.dstPitch},
           {from + job.srcY * job.srcPitch + job.srcXInBytes, job.WidthInBytes, job.Height, job.srcPitch}));
}

CUresult allocate_on(CUstream stream, size_t size, CUdeviceptr* block) {
  if (capture_of(stream) == nullptr) return allocate_here(Ordered, size, block);
  const CUresult status = allocate_here(Graph, size, block);
  if (status == CUDA_SUCCESS) stream->capture->steps.push_back({*block, true});
  return status;
}

}  // namespace

CUresult cuMemAllocAsync(CUdeviceptr* block, size_t size, CUstream stream) {
  return allocate_on(stream, size, block);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* block, size_t size, CUmemoryPool /*pool*/, CUstream stream) {
  return allocate_on(stream, size, block);
}

CUresult cuMemFreeAsync(CUdeviceptr block, CUstream stream) {
  if (block == 0) return CUDA_SUCCESS;
  if (capture_of(stream) == nullptr) return result(release(Device | Ordered | Graph, block));
  stream->capture->steps.push_back({block, false});
  return CUDA_SUCCESS;
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) { return copy_bytes(to, from, size); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return copy_bytes(to, address_of(from), size);
}
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return copy_bytes(address_of(to), from, size);
}
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) { return copy_bytes(to, from, size); }
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_bytes(to, from, size, stream);
}
CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from, CUcontext /*from_context*/,
                      size_t size) {
  return copy_bytes(to, from, size);
}
CUresult cuMemcpy2D(const CUDA_MEMCPY2D* job) { return copy_rows(*job); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* job) { return copy_rows(*job); }

CUresult cuMemsetD8(CUdeviceptr start, unsigned char /*value*/, size_t count) {
  return result(fill({start, count}));
}
CUresult cuMemsetD16(CUdeviceptr start, unsigned short /*value*/, size_t count) {
  return result(fill({start, count * 2}));
}
CUresult cuMemsetD32(CUdeviceptr start, unsigned /*value*/, size_t count) {
  return result(fill({start, count * 4}));
}

CUresult cuMemsetD8Async(CUdeviceptr start, unsigned char /*value*/, size_t count, CUstream stream) {
  return capture_of(stream) != nullptr ? CUDA_SUCCESS : result(fill({start, count}));
}

CUresult cuMemsetD2D8(CUdeviceptr start, size_t pitch, unsigned char /*value*/, size_t width, size_t height) {
  return result(fill({start, width, height, pitch}));
}
CUresult cuMemsetD2D32(CUdeviceptr start, size_t pitch, unsigned /*value*/, size_t width, size_t height) {
  return result(fill({start, width * 4, height, pitch}));
}

// Checks its last arguments, which come on the stack.
CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** /*arguments*/, void** extra) {
  if (kernel == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  if (grid_x * grid_y * grid_z == 0 || block_x * block_y * block_z - 1 >= 1024 || shared_bytes > 49152 ||
      extra != nullptr)
    return CUDA_ERROR_INVALID_VALUE;
  return capture_of(stream) != nullptr ? CUDA_SUCCESS : result(launch(kernel->has_code));
}

CUresult cuStreamSynchronize(CUstream /*stream*/) { return result(wait()); }
CUresult cuStreamQuery(CUstream /*stream*/) { return CUDA_ERROR_NOT_READY; }

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode /*mode*/) {
  stream->capture = new CUgraph_st;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  *graph = std::exchange(stream->capture, nullptr);
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream /*stream*/) {
  for (const auto& [block, allocates] : executable->graph.steps) {
    if (allocates && executable->frees_at_launch) release(Graph, block);
    if (const Status status = allocates ? revive(block) : release(Graph, block); status != Success)
      return result(status);
  }
  return result(launch(true));
}

namespace {

const bool kOffered =
    offer(kPerThread, {OFFER(cuMemAllocAsync, 11020),      OFFER(cuMemAllocFromPoolAsync, 11020),
                       OFFER(cuMemFreeAsync, 11020),       OFFER(cuMemcpy, 4000),
                       OFFER(cuMemcpyHtoD, 3020),          OFFER(cuMemcpyDtoH, 3020),
                       OFFER(cuMemcpyDtoD, 3020),          OFFER(cuMemcpyAsync, 4000),
                       OFFER(cuMemcpyPeer, 4000),          OFFER(cuMemcpy2D, 3020),
                       OFFER(cuMemcpy2DUnaligned, 3020),   OFFER(cuMemsetD8, 3020),
                       OFFER(cuMemsetD16, 3020),           OFFER(cuMemsetD32, 3020),
                       OFFER(cuMemsetD8Async, 3020),       OFFER(cuMemsetD2D8, 3020),
                       OFFER(cuMemsetD2D32, 3020),         OFFER(cuLaunchKernel, 4000),
                       OFFER(cuStreamSynchronize, 2000),   OFFER(cuStreamQuery, 2000),
                       OFFER(cuStreamBeginCapture, 10010), OFFER(cuStreamEndCapture, 10000),
                       OFFER(cuGraphLaunch, 10000)});

}  // namespace
