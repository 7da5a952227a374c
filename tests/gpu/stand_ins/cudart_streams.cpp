// The stand-in CUDA runtime: work on streams. Compiled twice, the second time as the _ptds and _ptsz forms.
#include "tests/gpu/stand_ins/cudart.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define LAUNCH_FROM_NVCC __cudaLaunchKernel_ptsz
#else
#define LAUNCH_FROM_NVCC __cudaLaunchKernel
#endif

using namespace stand_in;

namespace {

cudaError_t launch(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                   cudaStream_t stream) {
  if (kernel == nullptr) return noted(CUDA_ERROR_INVALID_HANDLE);
  if (kernel->loaded == nullptr)
    FORWARD(cuLibraryGetKernel, 12000, &kernel->loaded,
            static_cast<CUlibrary>(const_cast<void*>(kernel->image)), kernel->name);
  return FORWARD(cuLaunchKernel, 7000, reinterpret_cast<CUfunction>(kernel->loaded), grid.x, grid.y, grid.z,
                 block.x, block.y, block.z, shared_bytes, stream, arguments, nullptr);
}

}  // namespace

cudaError_t cudaMallocAsync(void** block, size_t size, cudaStream_t stream) {
  return FORWARD(cuMemAllocAsync, 11020, on_device_out(block), size, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** block, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return FORWARD(cuMemAllocFromPoolAsync, 11020, on_device_out(block), size, pool, stream);
}

cudaError_t cudaFreeAsync(void* block, cudaStream_t stream) {
  return FORWARD(cuMemFreeAsync, 11020, on_device(block), stream);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  switch (kind) {
    case cudaMemcpyHostToDevice:
      return FORWARD(cuMemcpyHtoD, 7000, on_device(to), from, size);
    case cudaMemcpyDeviceToHost:
      return FORWARD(cuMemcpyDtoH, 7000, to, on_device(from), size);
    case cudaMemcpyDeviceToDevice:
      return FORWARD(cuMemcpyDtoD, 7000, on_device(to), on_device(from), size);
    default:
      return FORWARD(cuMemcpy, 7000, on_device(to), on_device(from), size);
  }
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return FORWARD(cuMemcpyAsync, 7000, on_device(to), on_device(from), size, stream);
}

#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
cudaError_t cudaMemcpyPeer(void* to, int /*to_device*/, const void* from, int /*from_device*/, size_t size) {
  return FORWARD(cuMemcpyPeer, 4000, on_device(to), nullptr, on_device(from), nullptr, size);
}
#endif

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  CUDA_MEMCPY2D job{.srcPitch = from_pitch, .dstPitch = to_pitch, .WidthInBytes = width, .Height = height};
  if (kind == cudaMemcpyHostToDevice) {
    job.srcMemoryType = CU_MEMORYTYPE_HOST;
    job.srcHost = from;
  } else {
    job.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
    job.srcDevice = on_device(from);
  }
  if (kind == cudaMemcpyDeviceToHost) {
    job.dstMemoryType = CU_MEMORYTYPE_HOST;
    job.dstHost = to;
  } else {
    job.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
    job.dstDevice = on_device(to);
  }
  return FORWARD(cuMemcpy2DUnaligned, 7000, &job);
}

cudaError_t cudaMemset(void* start, int value, size_t size) {
  return FORWARD(cuMemsetD8, 7000, on_device(start), value, size);
}
cudaError_t cudaMemsetAsync(void* start, int value, size_t size, cudaStream_t stream) {
  return FORWARD(cuMemsetD8Async, 7000, on_device(start), value, size, stream);
}
cudaError_t cudaMemset2D(void* start, size_t pitch, int value, size_t width, size_t height) {
  return FORWARD(cuMemsetD2D8, 7000, on_device(start), pitch, value, width, height);
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return launch(kernel_of(stub), grid, block, arguments, shared_bytes, stream);
}

extern "C" cudaError_t LAUNCH_FROM_NVCC(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch(reinterpret_cast<Kernel*>(kernel), grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return FORWARD(cuStreamSynchronize, 7000, stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return FORWARD(cuStreamQuery, 7000, stream); }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return FORWARD(cuStreamBeginCapture, 10010, stream, static_cast<CUstreamCaptureMode>(mode));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return FORWARD(cuStreamEndCapture, 10000, stream, graph);
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return FORWARD(cuGraphLaunch, 10000, executable, stream);
}
