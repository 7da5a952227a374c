#pragma once

#include "shim/base/memory.h"

extern "C" void* __libc_stack_end;  // NOLINT: glibc's name

namespace whofreed {

// Where argc is. The first thread's frames lie below, and the arguments and the environment above.
inline uintptr_t first_stack_end() { return address_of(__libc_stack_end); }

}  // namespace whofreed
