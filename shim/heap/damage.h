// Writes past the end of a block, and writes to a freed one.
#pragma once

#include "common/trace_format.h"
#include "shim/tracking/call.h"

namespace whofreed {

inline constexpr BlockFlag kDamageReported = kOwnMeaning;

// These two give false if the block must not go back to its allocator, whose own data next to it may be
// damaged. `block` as it was before `call` freed it.
bool check_guard_at_free(const Call& call, const Block& block);
bool report_write_after_free(const Quarantine::Entry& entry, trace::Moment moment);

// Counts the block as withheld. A bug that repeats without end must not use up all memory.
bool is_out_of_room_to_withhold(const Block& block);

// A write to [from, to) that was meant for `block` has been reported, so what it damages is no further
// finding.
void expect_damage(const Block& block, uintptr_t from, uintptr_t to);

// Where the guard bytes of a live block end. A guarded block has only those that fit before its fence.
uintptr_t end_of_guard(const Block& block);
// They must be readable.
bool has_intact_guard(const Block& block);
void check_live_block(uintptr_t address, trace::Moment moment);

// The live or freed block that `address` is in, else the nearest that ends a little before it.
Block block_at_or_before(uintptr_t address);

}  // namespace whofreed
