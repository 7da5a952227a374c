// What the vendors call the stand-ins' statuses.
#pragma once

#include <array>

#include "tests/gpu/stand_ins/device.h"

namespace stand_in {

struct StatusNames {
  int status;
  const char* driver;
  const char* cuda;
  const char* hip;
};

inline StatusNames names_of(int status) {
  constexpr std::array<StatusNames, 13> kNames{{
      {Success, "CUDA_SUCCESS", "cudaSuccess", "hipSuccess"},
      {InvalidValue, "CUDA_ERROR_INVALID_VALUE", "cudaErrorInvalidValue", "hipErrorInvalidValue"},
      {OutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY", "cudaErrorMemoryAllocation", "hipErrorOutOfMemory"},
      {Unloading, "CUDA_ERROR_DEINITIALIZED", "cudaErrorCudartUnloading", "hipErrorDeinitialized"},
      {InvalidDevice, "CUDA_ERROR_INVALID_DEVICE", "cudaErrorInvalidDevice", "hipErrorInvalidDevice"},
      {InvalidContext, "CUDA_ERROR_INVALID_CONTEXT", "cudaErrorDeviceUninitialized",
       "hipErrorInvalidContext"},
      {NoCodeForDevice, "CUDA_ERROR_NO_BINARY_FOR_GPU", "cudaErrorNoKernelImageForDevice",
       "hipErrorNoBinaryForGpu"},
      {InvalidHandle, "CUDA_ERROR_INVALID_HANDLE", "cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle"},
      {NotFound, "CUDA_ERROR_NOT_FOUND", "cudaErrorSymbolNotFound", "hipErrorNotFound"},
      {NotReady, "CUDA_ERROR_NOT_READY", "cudaErrorNotReady", "hipErrorNotReady"},
      {IllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS", "cudaErrorIllegalAddress", "hipErrorIllegalAddress"},
      {AlreadyRegistered, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "cudaErrorHostMemoryAlreadyRegistered",
       "hipErrorHostMemoryAlreadyRegistered"},
      {NotRegistered, "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", "cudaErrorHostMemoryNotRegistered",
       "hipErrorHostMemoryNotRegistered"},
  }};
  for (const StatusNames& names : kNames) {
    if (names.status == status) return names;
  }
  return {status, "CUDA_ERROR_UNKNOWN", "cudaErrorUnknown", "hipErrorUnknown"};
}

}  // namespace stand_in
