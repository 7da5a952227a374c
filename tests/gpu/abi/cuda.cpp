#include <cuda.h>
#include <driver_types.h>

#include "tests/gpu/abi/layouts.h"

namespace whofreed::gpu {

template struct RuntimeLayouts<cudaExtent, cudaPos, cudaPitchedPtr, cudaChannelFormatDesc, cudaMemcpy3DParms>;
template struct ArrayLayouts<CUDA_ARRAY_DESCRIPTOR, CUDA_ARRAY3D_DESCRIPTOR>;

SAME_MEMBER(RuntimePeerCopy3D, from.array, cudaMemcpy3DPeerParms, srcArray);
SAME_MEMBER(RuntimePeerCopy3D, from.position, cudaMemcpy3DPeerParms, srcPos);
SAME_MEMBER(RuntimePeerCopy3D, from.memory, cudaMemcpy3DPeerParms, srcPtr);
SAME_MEMBER(RuntimePeerCopy3D, to.array, cudaMemcpy3DPeerParms, dstArray);
SAME_MEMBER(RuntimePeerCopy3D, to.position, cudaMemcpy3DPeerParms, dstPos);
SAME_MEMBER(RuntimePeerCopy3D, to.memory, cudaMemcpy3DPeerParms, dstPtr);
SAME_MEMBER(RuntimePeerCopy3D, extent, cudaMemcpy3DPeerParms, extent);
static_assert(sizeof(RuntimePeerCopy3D) <= sizeof(cudaMemcpy3DPeerParms));

template <typename Ours, typename Theirs>
struct CopyEnds {
  SAME_MEMBER(Ours, from.memory.type, Theirs, srcMemoryType);
  SAME_MEMBER(Ours, from.memory.host, Theirs, srcHost);
  SAME_MEMBER(Ours, from.memory.device, Theirs, srcDevice);
  SAME_MEMBER(Ours, from.pitch, Theirs, srcPitch);
  SAME_MEMBER(Ours, to.memory.type, Theirs, dstMemoryType);
  SAME_MEMBER(Ours, to.memory.host, Theirs, dstHost);
  SAME_MEMBER(Ours, to.memory.device, Theirs, dstDevice);
  SAME_MEMBER(Ours, to.pitch, Theirs, dstPitch);
  static_assert(sizeof(Ours) <= sizeof(Theirs));
};

template struct CopyEnds<DriverCopy2D, CUDA_MEMCPY2D>;
SAME_MEMBER(DriverCopy2D, from.x, CUDA_MEMCPY2D, srcXInBytes);
SAME_MEMBER(DriverCopy2D, from.y, CUDA_MEMCPY2D, srcY);
SAME_MEMBER(DriverCopy2D, to.x, CUDA_MEMCPY2D, dstXInBytes);
SAME_MEMBER(DriverCopy2D, to.y, CUDA_MEMCPY2D, dstY);
SAME_MEMBER(DriverCopy2D, width, CUDA_MEMCPY2D, WidthInBytes);
SAME_MEMBER(DriverCopy2D, height, CUDA_MEMCPY2D, Height);

template <typename Theirs>
struct DeepCopy : CopyEnds<DriverCopy3D, Theirs> {
  SAME_MEMBER(DriverCopy3D, from.position.x, Theirs, srcXInBytes);
  SAME_MEMBER(DriverCopy3D, from.position.y, Theirs, srcY);
  SAME_MEMBER(DriverCopy3D, from.position.z, Theirs, srcZ);
  SAME_MEMBER(DriverCopy3D, from.rows, Theirs, srcHeight);
  SAME_MEMBER(DriverCopy3D, to.position.x, Theirs, dstXInBytes);
  SAME_MEMBER(DriverCopy3D, to.position.y, Theirs, dstY);
  SAME_MEMBER(DriverCopy3D, to.position.z, Theirs, dstZ);
  SAME_MEMBER(DriverCopy3D, to.rows, Theirs, dstHeight);
  SAME_MEMBER(DriverCopy3D, extent.x, Theirs, WidthInBytes);
  SAME_MEMBER(DriverCopy3D, extent.y, Theirs, Height);
  SAME_MEMBER(DriverCopy3D, extent.z, Theirs, Depth);
};

template struct DeepCopy<CUDA_MEMCPY3D>;
template struct DeepCopy<CUDA_MEMCPY3D_PEER>;

static_assert(numbers(kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice) ==
              numbers(cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
                      cudaMemcpyDeviceToDevice));
static_assert(numbers(kHostMemory, kDeviceMemory, kArrayMemory, kUnifiedMemory) ==
              numbers(CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_UNIFIED));
static_assert(numbers(kComputeCapabilityMajor, kComputeCapabilityMinor) ==
              numbers(cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor));
static_assert(numbers(kComputeCapabilityMajor, kComputeCapabilityMinor) ==
              numbers(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                      CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
static_assert(bytes_of(CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT32,
                       CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT32,
                       CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT) == numbers(1, 2, 4, 1, 2, 4, 2, 4));

static_assert(numbers(kOutOfMemory, kUnloading, kInvalidContext, kNotReady) ==
              numbers(cudaErrorMemoryAllocation, cudaErrorCudartUnloading, cudaErrorDeviceUninitialized,
                      cudaErrorNotReady));
static_assert(numbers(kOutOfMemory, kUnloading, kInvalidContext, kNotReady) ==
              numbers(CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_DEINITIALIZED, CUDA_ERROR_INVALID_CONTEXT,
                      CUDA_ERROR_NOT_READY));
static_assert(kNoDeviceCode == numbers(cudaErrorInvalidDeviceFunction, cudaErrorInvalidKernelImage,
                                       cudaErrorNoKernelImageForDevice, cudaErrorInvalidPtx,
                                       cudaErrorJitCompilerNotFound, cudaErrorUnsupportedPtxVersion,
                                       cudaErrorJitCompilationDisabled));
static_assert(kKernelFaults == numbers(cudaErrorIllegalAddress, cudaErrorLaunchTimeout, cudaErrorAssert,
                                       cudaErrorHardwareStackError, cudaErrorIllegalInstruction,
                                       cudaErrorMisalignedAddress, cudaErrorInvalidAddressSpace,
                                       cudaErrorInvalidPc, cudaErrorLaunchFailure));
static_assert(kAnswers == numbers(cudaErrorSymbolNotFound, cudaErrorPeerAccessAlreadyEnabled,
                                  cudaErrorPeerAccessNotEnabled, cudaErrorSetOnActiveProcess,
                                  cudaErrorHostMemoryAlreadyRegistered));
static_assert(kRejections == numbers(cudaErrorInvalidValue, cudaErrorInvalidHostPointer,
                                     cudaErrorInvalidDevicePointer, cudaErrorDeviceUninitialized,
                                     cudaErrorInvalidResourceHandle, cudaErrorNotMapped,
                                     cudaErrorSymbolNotFound, cudaErrorHostMemoryNotRegistered,
                                     cudaErrorContextIsDestroyed));

}  // namespace whofreed::gpu
