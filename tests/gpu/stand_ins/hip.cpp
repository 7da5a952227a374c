// The stand-in HIP runtime. Like AMD's, it has no driver below it and calls its own exported functions.
#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string_view>
#include <utility>

#include "tests/gpu/stand_ins/launch_configuration.h"
#include "tests/gpu/stand_ins/status_names.h"

using namespace stand_in;

namespace {

constexpr std::string_view kArchitecture = "gfx906";
constexpr std::array<Context, kDevices> kContexts{{{0}, {1}}};

thread_local int current_device = 0;
thread_local hipError_t last_error = hipSuccess;
thread_local LaunchConfiguration<hipStream_t> configuration;

// Whether the device can run each kernel, by its function on the host.
std::map<const void*, bool>& kernels() {
  static auto* const by_stub = new std::map<const void*, bool>;
  return *by_stub;
}

// A bundle's targets are named in its first page. What is no bundle counts as fit.
bool has_code_for_device(const char* image) {
  return !std::string_view(image).starts_with("__CLANG_OFFLOAD_BUNDLE__") ||
         std::string_view(image, 1024).find(kArchitecture) != std::string_view::npos;
}

hipError_t noted(Status status) {
  if (status != Success) last_error = static_cast<hipError_t>(status);
  return static_cast<hipError_t>(status);
}

const Context& context() { return kContexts.at(current_device); }

hipError_t written(Status status, void* out, uintptr_t value) {
  if (status == Success) std::memcpy(out, &value, sizeof value);
  return noted(status);
}

hipError_t allocate_here(Kind kind, size_t size, void* block) {
  if (block == nullptr) return noted(InvalidValue);
  uintptr_t address = 0;
  const Status status = size == 0 ? Success : allocate(kind, context(), size, address);
  return written(status, block, address);
}

// Any address inside a block will do.
hipError_t release_around(unsigned kinds, const void* address) {
  uintptr_t block = address_of(address);
  size_t size = 0;
  find(address_of(address), block, size);
  return noted(address == nullptr ? Success : release(kinds, block));
}

size_t bytes_of(const hipExtent& extent) {
  return extent.width * std::max<size_t>(extent.height, 1) * std::max<size_t>(extent.depth, 1) * 4;
}

}  // namespace

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipPeekAtLastError() { return last_error; }

hipError_t hipMemGetAddressRange(hipDeviceptr_t* base, size_t* size, hipDeviceptr_t address) {
  uintptr_t block = 0;
  const Status status = find(address_of(address), block, *size);
  return written(status, base, block);
}
const char* hipGetErrorName(hipError_t status) { return names_of(status).hip; }
const char* hipGetErrorString(hipError_t status) { return names_of(status).hip; }

hipError_t hipGetDeviceCount(int* count) {
  *count = kDevices;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  if (device < 0 || device >= kDevices) return noted(InvalidDevice);
  current_device = device;
  return hipSuccess;
}

// Before ROCm 7 a call that succeeds clears the last error too. Only these queries do so here, which shows
// if anyone but the program makes them on its thread.
hipError_t hipGetDevice(int* device) {
  *device = current_device;
  return last_error = hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  if (device < 0 || device >= kDevices) return noted(InvalidDevice);
  *properties = {};
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s:sramecc+:xnack-",
                kArchitecture.data());
  return last_error = hipSuccess;
}

hipError_t hipDeviceSynchronize() { return noted(wait()); }
hipError_t hipStreamSynchronize(hipStream_t /*stream*/) { return noted(wait()); }
hipError_t hipStreamQuery(hipStream_t /*stream*/) { return hipErrorNotReady; }

hipError_t hipDeviceReset() {
  end_context(context(), Device | Ordered | Managed | Pinned | Array | Mipmap);
  return hipSuccess;
}

hipError_t hipStreamCreate(hipStream_t* stream) {
  *stream = reinterpret_cast<hipStream_t>(new char);
  return hipSuccess;
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int device) {
  return written(Success, pool, address_of(&kContexts.at(device)));
}

hipError_t hipMalloc(void** block, size_t size) { return allocate_here(Device, size, block); }
hipError_t hipExtMallocWithFlags(void** block, size_t size, unsigned /*flags*/) {
  return hipMalloc(block, size);
}

hipError_t hipMallocPitch(void** block, size_t* pitch, size_t width, size_t height) {
  *pitch = pitch_for(width);
  return hipMalloc(block, *pitch * height);
}

hipError_t hipMemAllocPitch(void** block, size_t* pitch, size_t width, size_t height, unsigned /*element*/) {
  return hipMallocPitch(block, pitch, width, height);
}

hipError_t hipMalloc3D(hipPitchedPtr* block, hipExtent extent) {
  *block = {nullptr, 0, extent.width, extent.height};
  return hipMallocPitch(&block->ptr, &block->pitch, extent.width, extent.height * extent.depth);
}

hipError_t hipMallocManaged(void** block, size_t size, unsigned /*flags*/) {
  return allocate_here(Managed, size, block);
}
hipError_t hipMallocAsync(void** block, size_t size, hipStream_t /*stream*/) {
  return allocate_here(Ordered, size, block);
}
hipError_t hipMallocFromPoolAsync(void** block, size_t size, hipMemPool_t /*pool*/, hipStream_t stream) {
  return hipMallocAsync(block, size, stream);
}
hipError_t hipFree(void* block) { return release_around(Device | Ordered | Managed | Pinned, block); }
hipError_t hipFreeAsync(void* block, hipStream_t /*stream*/) {
  return block == nullptr ? noted(InvalidValue) : hipFree(block);
}

hipError_t hipHostMalloc(void** block, size_t size, unsigned /*flags*/) {
  return allocate_here(Pinned, size, block);
}
hipError_t hipHostAlloc(void** block, size_t size, unsigned flags) {
  return hipHostMalloc(block, size, flags);
}
hipError_t hipMallocHost(void** block, size_t size) { return hipHostMalloc(block, size, 0U); }
hipError_t hipMemAllocHost(void** block, size_t size) { return hipHostMalloc(block, size, 0U); }
hipError_t hipHostFree(void* block) { return release_around(Pinned, block); }
hipError_t hipFreeHost(void* block) { return hipHostFree(block); }
hipError_t hipHostRegister(void* start, size_t size, unsigned /*flags*/) {
  return noted(register_host(context(), address_of(start), size));
}
hipError_t hipHostUnregister(void* start) { return noted(release(Registered, address_of(start))); }

hipError_t hipMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc* /*format*/, hipExtent extent,
                            unsigned /*flags*/) {
  return allocate_here(Array, bytes_of(extent), array);
}

hipError_t hipMallocArray(hipArray_t* array, const hipChannelFormatDesc* format, size_t width, size_t height,
                          unsigned flags) {
  return hipMalloc3DArray(array, format, {width, height, 0}, flags);
}

hipError_t hipFreeArray(hipArray_t array) {
  return noted(array == nullptr ? Success : release(Array, address_of(array)));
}

hipError_t hipMallocMipmappedArray(hipMipmappedArray_t* array, const hipChannelFormatDesc* /*format*/,
                                   hipExtent extent, unsigned /*levels*/, unsigned /*flags*/) {
  return allocate_here(Mipmap, bytes_of(extent), array);
}

hipError_t hipFreeMipmappedArray(hipMipmappedArray_t array) {
  return noted(release(Mipmap, address_of(array)));
}

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t* handle, void* block) {
  return noted(export_block(address_of(block), handle->reserved));
}

hipError_t hipIpcOpenMemHandle(void** block, hipIpcMemHandle_t handle, unsigned /*flags*/) {
  uintptr_t address = 0;
  const Status status = open_exported(context(), handle.reserved, address);
  return written(status, block, address);
}

hipError_t hipIpcCloseMemHandle(void* block) { return noted(release(Ipc, address_of(block))); }

hipError_t hipMemAddressReserve(void** start, size_t size, size_t /*alignment*/, void* /*hint*/,
                                unsigned long long /*flags*/) {
  return allocate_here(Reserved, size, start);
}
hipError_t hipMemAddressFree(void* start, size_t /*size*/) {
  return noted(release(Reserved, address_of(start)));
}
hipError_t hipMemCreate(hipMemGenericAllocationHandle_t* handle, size_t size,
                        const hipMemAllocationProp* /*properties*/, unsigned long long /*flags*/) {
  return allocate_here(Physical, size, handle);
}
hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle) {
  return noted(release(Physical, address_of(handle)));
}
hipError_t hipMemMap(void* start, size_t size, size_t /*offset*/, hipMemGenericAllocationHandle_t handle,
                     unsigned long long /*flags*/) {
  return noted(map(address_of(start), size, address_of(handle)));
}
hipError_t hipMemUnmap(void* start, size_t size) { return noted(unmap(address_of(start), size)); }

hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind /*kind*/) {
  return noted(
      copy({address_of(to), width, height, to_pitch}, {address_of(from), width, height, from_pitch}));
}

hipError_t hipMemcpy(void* to, const void* from, size_t size, hipMemcpyKind /*kind*/) {
  return noted(copy({address_of(to), size}, {address_of(from), size}));
}
hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind,
                          hipStream_t /*stream*/) {
  return hipMemcpy(to, from, size, kind);
}
hipError_t hipMemcpyHtoD(void* to, void* from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyHostToDevice);
}
hipError_t hipMemcpyPeer(void* to, int /*to_device*/, const void* from, int /*from_device*/, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToDevice);
}

hipError_t hipMemset2D(void* start, size_t pitch, int /*value*/, size_t width, size_t height) {
  return noted(fill({address_of(start), width, height, pitch}));
}
hipError_t hipMemset(void* start, int value, size_t size) { return hipMemset2D(start, size, value, size, 1); }
hipError_t hipMemsetAsync(void* start, int value, size_t size, hipStream_t /*stream*/) {
  return hipMemset(start, value, size);
}
hipError_t hipMemsetD32(void* start, int value, size_t count) { return hipMemset(start, value, count * 4); }

hipError_t hipLaunchKernel(const void* stub, dim3 grid, dim3 block, void** /*arguments*/, size_t shared_bytes,
                           hipStream_t /*stream*/) {
  const auto kernel = kernels().find(stub);
  if (kernel == kernels().end()) return noted(InvalidHandle);
  if (grid.x * grid.y * grid.z == 0 || block.x * block.y * block.z - 1 >= 1024 || shared_bytes > 65536)
    return noted(InvalidValue);
  if (!kernel->second && std::getenv("STAND_IN_ABORTS") != nullptr) std::abort();
  return noted(launch(kernel->second));
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, hipStream_t stream) {
  configuration = {grid, block, shared_bytes, stream};
  return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, hipStream_t* stream) {
  configuration.fetch(grid, block, shared_bytes, stream);
  return hipSuccess;
}

// What hipcc's output calls.
extern "C" {

void** __hipRegisterFatBinary(void* wrapper) { return new void*(wrapper); }
void __hipUnregisterFatBinary(void** binary) { delete binary; }

void __hipRegisterFunction(void** binary, const void* stub, char* /*device_function*/, const char* /*name*/,
                           unsigned /*thread_limit*/, void* /*thread*/, void* /*block*/, dim3* /*block_size*/,
                           dim3* /*grid_size*/, int* /*warp_size*/) {
  kernels()[stub] = has_code_for_device(static_cast<const FatBinaryWrapper*>(*binary)->image);
}
}
