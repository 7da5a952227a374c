#pragma once

#include <array>

#include "shim/base/hash.h"
#include "shim/ledger/ledger.h"

namespace whofreed::gpu {

// The ledger's slots of the blocks that one thread's copies have pointed into, which spares most copies a
// search. Valid when zeroed.
class RecentBlocks {
 public:
  // Whether the range lies in one of them, and that is live and has no pool's blocks in it.
  [[nodiscard, gnu::always_inline]] bool hold(uintptr_t start, uintptr_t end, bool is_source) const {
    return by_address_[index_of(start)].holds(start, end) || latest_[is_source ? 1 : 0].holds(start, end);
  }

  // For a range that begins at `start`, in the block at `block`.
  void add(const Ledger& ledger, uintptr_t block, uintptr_t start, bool is_source) {
    const Ledger::Place place = ledger.locate(block);
    if (place.state() == Block::State::Live && !place.has(kHoldsBlocks))
      by_address_[index_of(start)] = latest_[is_source ? 1 : 0] = {place, block};
  }

 private:
  static constexpr int kIndexBits = 9;

  struct Entry {
    Ledger::Place place;
    uintptr_t block;

    [[nodiscard, gnu::always_inline]] bool holds(uintptr_t start, uintptr_t end) const {
      return place.slot != nullptr && start >= block && place.is_unchanged(block) &&
             end <= place.block(block).end();
    }
  };

  static size_t index_of(uintptr_t address) { return table_index(address >> 6, kIndexBits); }

  std::array<Entry, size_t{1} << kIndexBits> by_address_;
  std::array<Entry, 2> latest_;  // for a pointer that moves through its block
};

}  // namespace whofreed::gpu
