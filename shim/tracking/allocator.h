// What every allocator shares: its ledger, and the counting of who owns and who frees.
#pragma once

#include "shim/history/history.h"
#include "shim/ledger/ledger.h"
#include "shim/tracking/call.h"
#include "shim/tracking/handoffs.h"

namespace whofreed {

struct Allocator : AllocatorKind {
  Ledger ledger;
};

struct Found {
  Allocator* allocator = nullptr;  // null if there is no block
  Block block;
};

// Whether it came through fork.
inline bool is_inherited(const Block& block) { return counters_of(block.allocated.thread) == nullptr; }

[[gnu::always_inline]] inline void count_allocation(const Call& call, const Allocator& allocator,
                                                    uintptr_t address, size_t size) {
  note_change(call, allocator, BlockChange::Alloc, address, size);
  if (call.is_nested()) [[unlikely]] {
    return;
  }
  ++this_thread.counters->allocations;
  this_thread.counters->allocated_bytes += size;
}

// Ledger::release with the history's note of it, for an allocator whose ledger has the sizes.
inline Block win_block(const Call& call, Allocator& allocator, uintptr_t address) {
  const Block block = allocator.ledger.release(address, call.actor());
  note_change(call, allocator, BlockChange::Free, block);
  return block;
}

// Not for a nested call.
[[gnu::always_inline]] inline void count_free(const Allocator& allocator, uintptr_t address, size_t size,
                                              Actor allocated, Actor freed, Handoff handoff) {
  if (allocated.thread == freed.thread) [[likely]] {
    ++this_thread.counters->own_frees;
    this_thread.counters->own_freed_bytes += size;
    this_thread.workspace->owner_frees.add(allocated.site);
  } else {
    ++this_thread.counters->other_frees;
    count_handoff(allocator, address, size, allocated, freed, handoff);
  }
}

// `block` as it was before `call` freed it.
inline void count_free(const Call& call, const Allocator& allocator, const Block& block, Handoff handoff) {
  if (!call.is_nested())
    count_free(allocator, block.address, block.size, block.allocated, call.actor(), handoff);
}

}  // namespace whofreed
