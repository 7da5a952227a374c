// --history: every change to a block, in a file beside the trace.
//
// Events are ordered by the system's steady clock alone. A release is noted after it is won in the ledger and
// before the allocator gets the block back, and an allocation before the program gets it.
#pragma once

#include "common/history_format.h"
#include "shim/base/fork_page.h"
#include "shim/ledger/block.h"

namespace whofreed {

class Call;

using history::BlockChange;

inline bool keeps_history() { return fork_page.has_history.load(std::memory_order_relaxed); }

void note_change_slow(const Call& call, const AllocatorKind& allocator, BlockChange change, uintptr_t address,
                      size_t size);

[[gnu::always_inline]] inline void note_change(const Call& call, const AllocatorKind& allocator,
                                               BlockChange change, uintptr_t address, size_t size) {
  if (keeps_history()) [[unlikely]] {
    note_change_slow(call, allocator, change, address, size);
  }
}

// Does nothing unless `block` is live. That is how it was before a release, and how it is again when Kept.
[[gnu::always_inline]] inline void note_change(const Call& call, const AllocatorKind& allocator,
                                               BlockChange change, const Block& block) {
  if (keeps_history() && block.is_live()) [[unlikely]] {
    note_change_slow(call, allocator, change, block.address, block.size);
  }
}

// For a thread that has jumped out of a call.
void recover_history();

// The rest need the lock and the side stack.

// If the options ask for a history, starts one for the trace that has just got its Process.
void open_history();

// Before the process loses its access to the folder.
void hold_history();

// Writes out the events that are not in a mapped file.
void flush_history();

}  // namespace whofreed
