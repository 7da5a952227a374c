#pragma once

#include "hooks/patch/runtime_symbols.h"

namespace whofreed {

// Patches the functions of a module that is CUDA's driver or runtime or HIP's, or has one linked in.
inline void hook_gpu(const RuntimeSymbols& /*symbols*/) {}

}  // namespace whofreed
