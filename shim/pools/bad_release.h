// What to make of a pointer that a pool is given and that is not a live block of that instance.
#pragma once

#include "shim/pools/pool_call.h"

namespace whofreed {

enum class Ruling : uint8_t { Allow, Refuse, Undecided };

Ruling judge_before_release(const Call& call, const PoolCall& pool_call);

// For an undecided release that has succeeded.
void judge_after_release(const Call& call, const PoolCall& pool_call);

}  // namespace whofreed
