#include <hip/hip_runtime_api.h>

#include "tests/gpu/abi/layouts.h"

namespace whofreed::gpu {

template struct RuntimeLayouts<hipExtent, hipPos, hipPitchedPtr, hipChannelFormatDesc, hipMemcpy3DParms>;
template struct ArrayLayouts<HIP_ARRAY_DESCRIPTOR, HIP_ARRAY3D_DESCRIPTOR>;

static_assert(numbers(kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice) ==
              numbers(hipMemcpyHostToHost, hipMemcpyHostToDevice, hipMemcpyDeviceToHost,
                      hipMemcpyDeviceToDevice));
static_assert(bytes_of(HIP_AD_FORMAT_UNSIGNED_INT8, HIP_AD_FORMAT_UNSIGNED_INT16,
                       HIP_AD_FORMAT_UNSIGNED_INT32, HIP_AD_FORMAT_SIGNED_INT8, HIP_AD_FORMAT_SIGNED_INT16,
                       HIP_AD_FORMAT_SIGNED_INT32, HIP_AD_FORMAT_HALF,
                       HIP_AD_FORMAT_FLOAT) == numbers(1, 2, 4, 1, 2, 4, 2, 4));
// The shim looks for the architecture after the name, in a buffer of 4 KiB.
static_assert(offsetof(hipDeviceProp_t, gcnArchName) >= 256 && sizeof(hipDeviceProp_t) < 4096);

template <size_t Count, typename... Statuses>
constexpr bool has_all(const std::array<int, Count>& list, Statuses... statuses) {
  return (is_among(statuses, list) && ...);
}

static_assert(numbers(kOutOfMemory, kUnloading, kInvalidContext, kNotReady) ==
              numbers(hipErrorOutOfMemory, hipErrorDeinitialized, hipErrorInvalidContext, hipErrorNotReady));
static_assert(has_all(kNoDeviceCode, hipErrorInvalidDeviceFunction, hipErrorInvalidImage,
                      hipErrorNoBinaryForGpu, hipErrorInvalidKernelFile));
static_assert(has_all(kKernelFaults, hipErrorIllegalAddress, hipErrorLaunchTimeOut, hipErrorAssert,
                      hipErrorLaunchFailure));
static_assert(has_all(kAnswers, hipErrorNotFound, hipErrorPeerAccessAlreadyEnabled,
                      hipErrorPeerAccessNotEnabled, hipErrorSetOnActiveProcess,
                      hipErrorHostMemoryAlreadyRegistered));
static_assert(has_all(kRejections, hipErrorInvalidValue, hipErrorInvalidDevicePointer, hipErrorInvalidHandle,
                      hipErrorNotMapped, hipErrorHostMemoryNotRegistered, hipErrorContextIsDestroyed));

}  // namespace whofreed::gpu
