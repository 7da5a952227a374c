// What every allocator shares: its ledger, and the counting of who owns and who frees.
#pragma once

#include "shim/ledger/ledger.h"
#include "shim/tracking/call.h"
#include "shim/tracking/handoffs.h"

namespace whofreed {

struct Allocator {
  const char* name;
  Ledger ledger;
};

inline void count_allocation(const Call& call, size_t size) {
  if (call.is_nested()) [[unlikely]] {
    return;
  }
  ++this_thread.counters->allocations;
  this_thread.counters->allocated_bytes += size;
}

// `block` as it was before `call` freed it.
[[gnu::always_inline]] inline void count_free(const Call& call, const Allocator& allocator,
                                              const Block& block) {
  if (call.is_nested()) [[unlikely]] {
    return;
  }
  if (block.allocated.thread == call.actor().thread) [[likely]] {
    ++this_thread.counters->own_frees;
    this_thread.counters->own_freed_bytes += block.size;
    sites.count_owner_free(block.allocated.site);
  } else {
    ++this_thread.counters->other_frees;
    count_handoff(allocator.name, block.address, block.size, block.allocated, call.actor());
  }
}

}  // namespace whofreed
