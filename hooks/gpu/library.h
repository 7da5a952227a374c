// One loaded runtime or driver, and the questions that the hooks ask it. None changes the program's last
// error.
#pragma once

#include <optional>

#include "hooks/gpu/functions.h"
#include "hooks/patch/runtime_symbols.h"

namespace whofreed::gpu {

// Never destroyed.
class Library {
 public:
  // Needs the lock and the side stack.
  void bind(Api api, const RuntimeSymbols& symbols);

  [[nodiscard]] Api api() const { return api_; }
  [[nodiscard]] Vendor& vendor() const { return *vendor_; }

  // Null if it cannot say.
  [[nodiscard]] const char* name_of(int status) const;

  // "sm_90" or "gfx90a:xnack-"; empty if it cannot say.
  std::string_view architecture_of(uint8_t device);

  // CUDA's driver, while it is loaded; else null. The rest are for it alone, and give nothing if it cannot
  // say.
  static const Library* driver();
  [[nodiscard]] std::optional<uintptr_t> current_context() const;
  [[nodiscard]] std::optional<int> current_device() const;
  [[nodiscard]] std::optional<bool> is_primary_context_active(int device) const;

 private:
  struct Question;

  [[nodiscard]] bool has_block_at(uintptr_t address) const;
  static bool driver_has_block_at(uintptr_t address);
  static bool hip_has_block_at(uintptr_t address);
  static void* answer(void* question);

  Api api_;
  Vendor* vendor_;
  const Module* module_;
  std::array<std::atomic<Question*>, kMostDevices + 1> architectures_;

  const char* (*get_error_name_)(int);
  int (*get_driver_error_name_)(int, const char**);
  int (*get_attribute_)(int*, int, int);
  int (*get_properties_)(void*, int);
  int (*get_current_context_)(uintptr_t*);
  int (*get_context_device_)(int*);
  int (*get_primary_state_)(int, unsigned*, int*);
  int (*get_address_range_)(uintptr_t*, size_t*, uintptr_t);
};

}  // namespace whofreed::gpu
