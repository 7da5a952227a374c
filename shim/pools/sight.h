// Inlined calls cannot be hooked, and the free of a block that was allocated unseen looks like a bad one.
#pragma once

#include "shim/pools/pool.h"

namespace whofreed {

// These read a module's debug information the first time, so ask them only when a finding is at stake.
bool are_all_allocations_seen(const Pool& pool);
bool has_inlined_frees(const Pool& pool);

}  // namespace whofreed
