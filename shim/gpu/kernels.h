// The names of kernels and where their device code is, by the handles and host functions that stand for them.
#pragma once

#include <cstdint>

#include "common/trace_format.h"

namespace whofreed::gpu {

struct Kernel {
  const char* name = nullptr;
  uintptr_t code = 0;  // a fat binary or an offload bundle
};

// Also for the handle of a module or a fat binary, which has only code.
void remember_kernel(uintptr_t handle, Kernel kernel);

Kernel kernel_of(uintptr_t handle);

// What a runtime is given to register or load may be a wrapper around the code.
uintptr_t code_in(uintptr_t image);

// What this thread's call is launching; 0 for any other call.
inline constinit thread_local uintptr_t launched_kernel;

// Without code of its own, the kernel gets the last that a module registered. Needs the lock and the side
// stack.
void describe_kernel(Kernel kernel, trace::Finding& finding);

}  // namespace whofreed::gpu
