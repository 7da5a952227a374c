// The stand-in libcuda: look-ups, devices, contexts and code.
#include <array>
#include <cstring>

#include "tests/gpu/stand_ins/driver.h"
#include "tests/gpu/stand_ins/status_names.h"

namespace stand_in {
namespace {

constexpr int kMajor = 9;
constexpr int kMinor = 0;
constexpr unsigned kOfContext = Device | Managed | Pinned | Array | Mipmap | Ipc | Registered;

std::array<CUctx_st, kDevices> primary_contexts{{{{0}}, {{1}}}};

struct ContextStack {
  std::array<CUcontext, 8> contexts;  // the first is what an empty stack gives
  size_t top;
};
thread_local ContextStack stack;

std::vector<Offer>& offers(bool per_thread) {
  static std::array<std::vector<Offer>, 2> lists;
  return lists.at(per_thread ? 1 : 0);
}

void* newest(const std::vector<Offer>& list, std::string_view name, int version) {
  const Offer* best = nullptr;
  for (const Offer& each : list) {
    if (each.name == name && each.version <= version && (best == nullptr || each.version > best->version))
      best = &each;
  }
  return best == nullptr ? nullptr : best->function;
}

void end(CUctx_st& context) {
  end_context(context, kOfContext);
  context.active = false;
}

template <typename T>
T read(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Machine code runs on its own major version, and PTX on any later one. What is no fat binary counts as fit.
bool has_code_for_device(const char* image) {
  if (read<uint32_t>(image) != 0xba55ed50) return true;
  const char* entry = image + read<uint16_t>(image + 6);
  for (const char* last = entry + read<uint64_t>(image + 8); entry < last;) {
    const bool is_ptx = read<uint16_t>(entry) == 1;
    const auto architecture = read<int32_t>(entry + 28);
    if (architecture <= kMajor * 10 + kMinor && (is_ptx || architecture / 10 == kMajor)) return true;
    entry += read<uint32_t>(entry + 4) + read<uint64_t>(entry + 8);
  }
  return false;
}

}  // namespace

bool offer(bool per_thread, std::initializer_list<Offer> more) {
  offers(per_thread).insert(offers(per_thread).end(), more);
  return true;
}

CUcontext current_context() { return stack.contexts.at(stack.top); }

}  // namespace stand_in

using namespace stand_in;

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* found) {
  if (version > CUDA_VERSION) return CUDA_ERROR_INVALID_VALUE;
  *function = newest(offers(flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM), name, version);
  if (*function == nullptr) *function = newest(offers(false), name, version);
  if (found != nullptr)
    *found = *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }

CUresult cuDriverGetVersion(int* version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult status, const char** name) {
  *name = names_of(status).driver;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = kDevices;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  if (device < 0 || device >= kDevices) return CUDA_ERROR_INVALID_DEVICE;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) {
    *value = kMajor;
  } else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) {
    *value = kMinor;
  } else {
    return CUDA_ERROR_INVALID_VALUE;
  }
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  if (device < 0 || device >= kDevices) return CUDA_ERROR_INVALID_DEVICE;
  *context = &primary_contexts.at(device);
  ++(*context)->references;
  (*context)->active = true;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  CUctx_st& context = primary_contexts.at(device);
  if (context.references == 0) return CUDA_ERROR_INVALID_CONTEXT;
  if (--context.references == 0) end(context);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  end(primary_contexts.at(device));
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  if (device < 0 || device >= kDevices) return CUDA_ERROR_INVALID_DEVICE;
  *flags = 0;
  *active = primary_contexts.at(device).active ? 1 : 0;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  stack.contexts.at(++stack.top) = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  if (stack.top == 0) return CUDA_ERROR_INVALID_CONTEXT;
  if (context != nullptr) *context = current_context();
  --stack.top;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  if (stack.top > 0) --stack.top;
  return context == nullptr ? CUDA_SUCCESS : cuCtxPushCurrent(context);
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = current_context();
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  if (current_context() == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  *device = current_context()->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* /*parameters*/, unsigned /*flags*/,
                     CUdevice device) {
  if (device < 0 || device >= kDevices) return CUDA_ERROR_INVALID_DEVICE;
  *context = new CUctx_st{{device}, 1, true};
  return cuCtxPushCurrent(*context);
}

CUresult cuCtxDestroy(CUcontext context) {
  if (context == nullptr) return CUDA_ERROR_INVALID_VALUE;
  if (context == current_context()) --stack.top;
  end(*context);
  delete context;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() { return result(wait()); }

// A module or library is its image, and a kernel knows only whether the device can run it.
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  *module = static_cast<CUmodule>(const_cast<void*>(image));
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* /*name*/) {
  *function = new CUfunc_st{has_code_for_device(reinterpret_cast<const char*>(module))};
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return cuModuleGetFunction(reinterpret_cast<CUfunction*>(kernel), reinterpret_cast<CUmodule>(library),
                             name);
}

namespace {

// Older forms, which only a look-up gives. CUDA 13's runtime still asks for the first two.
CUresult release_primary_v1(CUdevice device) { return cuDevicePrimaryCtxRelease(device); }

CUresult reset_primary_v1(CUdevice device) {
  end(primary_contexts.at(device));
  return CUDA_SUCCESS;
}

CUresult look_up_v1(const char* name, void** function, int version, cuuint64_t flags) {
  cuGetProcAddress(name, function, version, flags, nullptr);
  return *function != nullptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

const bool kOffered =
    offer(false, {{"cuDevicePrimaryCtxRelease", 7000, reinterpret_cast<void*>(release_primary_v1)},
                  {"cuDevicePrimaryCtxReset", 7000, reinterpret_cast<void*>(reset_primary_v1)},
                  {"cuGetProcAddress", 11030, reinterpret_cast<void*>(look_up_v1)},
                  OFFER(cuGetProcAddress, 12000),
                  OFFER(cuInit, 2000),
                  OFFER(cuDriverGetVersion, 2020),
                  OFFER(cuGetErrorName, 6000),
                  OFFER(cuDeviceGetCount, 2000),
                  OFFER(cuDeviceGetAttribute, 2000),
                  OFFER(cuDevicePrimaryCtxRetain, 7000),
                  OFFER(cuDevicePrimaryCtxRelease, 11000),
                  OFFER(cuDevicePrimaryCtxReset, 11000),
                  OFFER(cuDevicePrimaryCtxGetState, 7000),
                  OFFER(cuCtxPushCurrent, 4000),
                  OFFER(cuCtxPopCurrent, 4000),
                  OFFER(cuCtxSetCurrent, 4000),
                  OFFER(cuCtxGetCurrent, 4000),
                  OFFER(cuCtxGetDevice, 2000),
                  OFFER(cuCtxCreate, 12050),
                  OFFER(cuCtxDestroy, 4000),
                  OFFER(cuCtxSynchronize, 2000),
                  OFFER(cuModuleLoadData, 2000),
                  OFFER(cuModuleGetFunction, 2000),
                  OFFER(cuLibraryGetKernel, 12000)});

}  // namespace
