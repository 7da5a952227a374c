// What is particular to a malloc, or a new and delete, that a module defines for itself.
#pragma once

#include "shim/pools/pool_call.h"

namespace whofreed {

// Operators are inlined far more often than malloc is.
bool is_own_operator(const EntryPoint& entry);

// After a live block has been taken back.
void check_own_heap_release(const Call& call, const PoolCall& pool_call);

// For a freed block that `call` is given again.
bool may_be_reused_unseen(const Call& call, const EntryPoint& entry, const Block& block);

}  // namespace whofreed
