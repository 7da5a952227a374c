#pragma once

#include "hooks/gpu/hook.h"

namespace whofreed::gpu {

// Checks the ranges of a copy or a fill before it runs. True if one is a finding. `module` is the caller's.
bool check_copy(const Hook& hook, const Arguments& arguments, Caller caller, ModuleId module);

}  // namespace whofreed::gpu
