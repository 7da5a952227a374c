// Inlined calls cannot be hooked, and the free of a block that was allocated unseen looks like a bad one.
#pragma once

#include "shim/pools/pool.h"

namespace whofreed {

// Whether all of a pool's allocations are seen.
enum class Sight : uint8_t {
  Doubtful,  // a free that looks bad is a note
  Likely,    // it is an error, but goes ahead
  Certain,   // it is an error, and is skipped
};

// These read a module's debug information the first time, so ask them only when a finding is at stake.
Sight sight_of(const Pool& pool);
bool has_inlined_frees(const Pool& pool);

}  // namespace whofreed
