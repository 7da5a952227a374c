// What to make of a pointer that a pool is given and that is not a live block of that instance.
//
// Inlined calls cannot be hooked, so it is an error only where nothing suggests that allocations go unseen.
// Otherwise it is at most a note, and the call goes ahead.
#pragma once

#include "shim/pools/pool_call.h"

namespace whofreed {

enum class Ruling : uint8_t { Allow, Refuse, Undecided };

Ruling judge_before_release(const Call& call, const PoolCall& pool_call);

// For an undecided release that has succeeded.
void judge_after_release(const Call& call, const PoolCall& pool_call);

// After a module's own free or delete has taken back a live block.
void check_own_heap_release(const Call& call, const PoolCall& pool_call);

}  // namespace whofreed
