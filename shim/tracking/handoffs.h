// Frees by a thread that does not own the block: one finding for each pair of sites, and a count.
#pragma once

#include "shim/ledger/block.h"

namespace whofreed {

struct Allocator;

// Whether a free, should it be another thread's, makes a finding. What a pool frees for its own needs does
// not.
enum class Handoff : uint8_t { Listed, Unlisted, ListedOutsidePools };

// Lock-free for a pair of sites that has been seen.
void count_handoff(const Allocator& allocator, uintptr_t address, size_t size, Actor allocated, Actor freed,
                   Handoff handoff);

// Brings the findings' counts up to date. Needs the lock.
void settle_handoffs();

// The part of that which is exact while other threads go on. Needs the lock.
void update_owner_frees();

// For a new trace file.
void reset_handoffs();

}  // namespace whofreed
