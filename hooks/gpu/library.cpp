#include "hooks/gpu/library.h"

#include <pthread.h>

#include <cstring>
#include <ctime>

#include "common/fixed_text.h"
#include "hooks/gpu/structures.h"
#include "shim/base/kernel.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed::gpu {
namespace {

constexpr Function kAsking{"whofreed"};
constexpr time_t kPatience = 2;  // seconds

constinit std::atomic<const Library*> loaded_driver;
constinit std::atomic<const Library*> loaded_hip;
constinit Next<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)> next_create("pthread_create");
constinit Next<int(pthread_t, void**, const timespec*)> next_timed_join("pthread_timedjoin_np");
constinit Next<int(pthread_t)> next_detach("pthread_detach");

// A runtime keeps its last error for each thread. The program may hold a lock that the answer needs.
// Gives the routine's result, or null if it has not ended in time.
void* run_on_another_thread(void* (*routine)(void*), void* argument) {
  const KeepErrno keep;
  pthread_t thread{};
  if (const BlockedSignals blocked; next_create(&thread, nullptr, routine, argument) != 0) return nullptr;
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += kPatience;
  void* result = nullptr;
  if (next_timed_join(thread, &result, &deadline) != 0) next_detach(thread);
  return result;
}

}  // namespace

struct Library::Question {
  const Library* library;
  int device;
  std::atomic<bool> is_answered;
  FixedText<64> architecture;
  alignas(16) std::array<char, 4096> properties;  // more than any version of hipDeviceProp_t
};

void Library::bind(Api api, const RuntimeSymbols& symbols) {
  api_ = api;
  vendor_ = api == kHip ? &hip() : &cuda();
  module_ = &symbols.module();
  if (api == kHip) {
    symbols.bind(get_error_name_, "hipGetErrorName");
    symbols.bind(get_properties_, "hipGetDevicePropertiesR0600", "hipGetDeviceProperties");
    if (symbols.bind(get_address_range_, "hipMemGetAddressRange")) {
      loaded_hip = this;
      vendor_->has_block_at = hip_has_block_at;
    }
  } else if (api == kCudaRuntime) {
    symbols.bind(get_error_name_, "cudaGetErrorName");
    symbols.bind(get_attribute_, "cudaDeviceGetAttribute");
  } else {
    symbols.bind(get_driver_error_name_, "cuGetErrorName");
    symbols.bind(get_attribute_, "cuDeviceGetAttribute");
    symbols.bind(get_current_context_, "cuCtxGetCurrent");
    symbols.bind(get_context_device_, "cuCtxGetDevice");
    symbols.bind(get_primary_state_, "cuDevicePrimaryCtxGetState");
    symbols.bind(get_address_range_, "cuMemGetAddressRange_v2");
    // A library that only forwards some calls to the driver must not displace it.
    if (driver() == nullptr || get_current_context_ != nullptr) loaded_driver = this;
    vendor_->has_block_at = driver_has_block_at;
  }
}

const char* Library::name_of(int status) const {
  const char* name = get_error_name_ != nullptr ? get_error_name_(status) : nullptr;
  if (get_driver_error_name_ != nullptr && get_driver_error_name_(status, &name) != 0) return nullptr;
  return name;
}

void* Library::answer(void* question) {
  auto& [library, device, is_answered, architecture, properties] = *static_cast<Question*>(question);
  gpu_call.enter(kAsking, this_caller());
  int major = 0;
  int minor = 0;
  if (library->get_attribute_ != nullptr &&
      library->get_attribute_(&major, kComputeCapabilityMajor, device) == 0 &&
      library->get_attribute_(&minor, kComputeCapabilityMinor, device) == 0)
    architecture << "sm_" << major << minor;
  if (library->get_properties_ != nullptr && library->get_properties_(properties.data(), device) == 0) {
    // gcnArchName has moved between versions. The device's name comes first in all.
    constexpr size_t kNameBytes = 256;
    const std::string_view rest(properties.data() + kNameBytes, properties.size() - kNameBytes - 1);
    if (const size_t start = rest.find("gfx"); start != std::string_view::npos) architecture << &rest[start];
  }
  gpu_call.leave();
  is_answered = true;
  return nullptr;
}

std::string_view Library::architecture_of(uint8_t device) {
  Question* question = architectures_[device];
  if (question == nullptr && (question = permanent<Question>()) != nullptr) {
    question->library = this;
    question->device = device;
    run_on_another_thread(answer, question);
    architectures_[device] = question;
  }
  return question != nullptr && question->is_answered ? question->architecture.view() : "";
}

const Library* Library::driver() {
  const Library* driver = loaded_driver.load(std::memory_order_acquire);
  return driver != nullptr && driver->module_->is_loaded ? driver : nullptr;
}

std::optional<uintptr_t> Library::current_context() const {
  uintptr_t context = 0;
  if (get_current_context_ == nullptr || get_current_context_(&context) != 0) return std::nullopt;
  return context;
}

std::optional<int> Library::current_device() const {
  int device = 0;
  if (get_context_device_ == nullptr || get_context_device_(&device) != 0) return std::nullopt;
  return device;
}

std::optional<bool> Library::is_primary_context_active(int device) const {
  unsigned flags = 0;
  int is_active = 0;
  if (get_primary_state_ == nullptr || get_primary_state_(device, &flags, &is_active) != 0)
    return std::nullopt;
  return is_active != 0;
}

bool Library::has_block_at(uintptr_t address) const {
  uintptr_t start = 0;
  size_t size = 0;
  return module_->is_loaded && get_address_range_ != nullptr &&
         get_address_range_(&start, &size, address) == 0;
}

bool Library::driver_has_block_at(uintptr_t address) { return loaded_driver.load()->has_block_at(address); }

bool Library::hip_has_block_at(uintptr_t address) {
  const auto ask = [](void* pointer) {
    return loaded_hip.load()->has_block_at(address_of(pointer)) ? pointer : nullptr;
  };
  return run_on_another_thread(ask, pointer_to(address)) != nullptr;
}

}  // namespace whofreed::gpu
