// Writes past the end of a block, and writes to a freed one.
#pragma once

#include "common/trace_format.h"
#include "shim/tracking/call.h"

namespace whofreed {

inline constexpr BlockFlag kDamageReported = kOwnMeaning;

// These two give false if the block must not go back to its allocator, whose own data next to it may be
// damaged. `block` as it was before `call` freed it.
bool check_guard_at_free(const Call& call, const Block& block);
bool report_write_after_free(uintptr_t address, trace::Moment moment);

// Checks every live block and every quarantine. Other threads may go on, but their frees wait.
void check_all_blocks(trace::Moment moment);

}  // namespace whofreed
