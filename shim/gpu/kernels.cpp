#include "shim/gpu/kernels.h"

#include "shim/base/lock.h"
#include "shim/base/word_map.h"
#include "shim/record/catalog.h"

namespace whofreed::gpu {
namespace {

constexpr uint32_t kCudaWrapperMagic = 0x466243b1;
constexpr uint32_t kHipWrapperMagic = 0x48495046;
constexpr size_t kCodeInWrapper = 8;

constinit WordMap name_by_handle;
constinit WordMap code_by_handle;
constinit uintptr_t latest_code;

}  // namespace

void remember_kernel(uintptr_t handle, Kernel kernel) {
  if (handle == 0) return;
  const Lock lock;
  name_by_handle.store(handle, address_of(kernel.name));
  code_by_handle.store(handle, kernel.code);
  if (kernel.name == nullptr && kernel.code != 0) latest_code = kernel.code;
}

Kernel kernel_of(uintptr_t handle) {
  if (handle == 0) return {};
  const Lock lock;
  return {pointer_to<char>(name_by_handle.find(handle)), code_by_handle.find(handle)};
}

uintptr_t code_in(uintptr_t image) {
  if (!is_readable(image) || !is_readable(image + kCodeInWrapper + sizeof image - 1)) return 0;
  const auto magic = load<uint32_t>(image);
  return magic == kCudaWrapperMagic || magic == kHipWrapperMagic ? load(image + kCodeInWrapper) : image;
}

void describe_kernel(Kernel kernel, trace::Finding& finding) {
  // Its module may have been unloaded.
  if (is_readable(address_of(kernel.name))) finding.kernel = write_text(kernel.name);
  const uintptr_t code = kernel.code != 0 ? kernel.code : latest_code;
  const Module* module = module_at(code);
  if (module == nullptr) return;
  cite_module(module->id);
  finding.device_code = trace::Frame::of(module->id, code);
}

}  // namespace whofreed::gpu
