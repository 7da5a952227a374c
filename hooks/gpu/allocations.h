#pragma once

#include "hooks/gpu/hook.h"

namespace whofreed::gpu {

// As asked for. A pitched block's rows are longer once it has succeeded.
size_t allocated_bytes(const Signature& signature, const Arguments& arguments, bool succeeded);

// After one that has succeeded.
void enter_allocation(const Hook& hook, const State& state, Caller caller);

}  // namespace whofreed::gpu
