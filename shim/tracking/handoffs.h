// Frees by a thread that does not own the block: one finding for each pair of sites, and a count.
#pragma once

#include "shim/ledger/block.h"

namespace whofreed {

// Lock-free for a pair of sites that has been seen.
void count_handoff(const char* allocator, uintptr_t address, size_t size, Actor allocated, Actor freed);

// Brings the findings' counts up to date. Needs the lock.
void settle_handoffs();

// For a new trace file.
void reset_handoffs();

}  // namespace whofreed
