#pragma once

#include "hooks/gpu/hook.h"

namespace whofreed::gpu {

// Checks the ranges of a copy or a fill before it runs. True if one is a finding.
bool check_copy(const Hook& hook, const Arguments& arguments, Caller caller);

}  // namespace whofreed::gpu
