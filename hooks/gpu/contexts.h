// Which device and context each thread works on, and the calls that change or end those.
#pragma once

#include "hooks/gpu/hook.h"

namespace whofreed::gpu {

Place current_place(const Vendor& vendor);

// Whether some stream is being captured. A stream-ordered block may then belong to a graph, and live again at
// each launch.
bool is_capturing();

void before_context_call(const Hook& hook, const Arguments& arguments, Caller caller);
void after_context_call(const Hook& hook, const Arguments& arguments, Caller caller, bool succeeded);

}  // namespace whofreed::gpu
