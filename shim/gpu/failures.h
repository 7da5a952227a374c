#pragma once

#include <string_view>

#include "shim/gpu/kernels.h"
#include "shim/gpu/vendor.h"

namespace whofreed::gpu {

struct Failure {
  int status;
  const char* status_name;  // may be null
  bool is_probe;            // programs make this call to find out whether it works
  bool is_about_kernel;
  uint8_t device;
  const GpuAllocator* allocator;
  size_t wanted_bytes;
  Kernel kernel;
  std::string_view architecture;
};

void report_failure(const Call& call, const Failure& failure);

// After a reset, a kernel's fault is a new one.
void forget_fault();

}  // namespace whofreed::gpu
