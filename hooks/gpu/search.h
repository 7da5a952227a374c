#pragma once

#include "hooks/gpu/library.h"

namespace whofreed {

// Patches the functions of a module that is CUDA's driver or runtime or HIP's, or has one linked in.
void hook_gpu(const RuntimeSymbols& symbols);

namespace gpu {

// For what the driver hands out by name, which need not be what it exports. A stripped runtime is seen only
// this way.
void hook_looked_up(Library& driver, std::string_view name, int version, uintptr_t address);

}  // namespace gpu
}  // namespace whofreed
