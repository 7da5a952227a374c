#pragma once

#include "shim/tracking/call.h"

namespace whofreed::leaks {

// Under --leaks, for each block that the heap hands out. The first `stale_bytes` are as their last user left
// them.
void prepare_new_block(const Call& call, void* block, size_t stale_bytes);

}  // namespace whofreed::leaks
