#pragma once

#include <array>
#include <cstdint>

#include "shim/stacks/hints.h"
#include "shim/stacks/known_stack.h"

namespace whofreed {

// One thread's recent walks. The first guess is the latest one that began with the same return address and
// stack pointer. Where a guess is wrong, it and the word that was found lead to the next. Valid when zeroed.
//
// Most walks of an interpreter never come again, so new ones take turns in a few places that stay in the
// cache. One that comes again after it has lost its place is kept for longer.
class RecentStacks {
 public:
  [[gnu::always_inline]] KnownStack::Comparison compare_with_latest(const Function& function, Caller caller) {
    return at(latest(caller)).compare(function, caller);
  }
  // After that has `found` a difference. 0 if the stack is not among them.
  SiteId find_next(const Function& function, Caller caller, uintptr_t found);

  // The rest are for the walk that follows a miss.

  // 0 unless it is among them after all.
  SiteId find_walked(const Function& function, Caller caller, SiteHash hash);
  // Makes room for it. Null unless another has begun there lately: a deep recursion is ever somewhere else,
  // and listing its words would cost as much as the walk.
  KnownStack* start(const Function& function, Caller caller, SiteHash hash);
  void finish(KnownStack& stack, size_t words, SiteId site);

  void clear();

 private:
  using Id = uint16_t;  // in words from the start of the store

  // The store's first place stays zeroed, so neither 0 nor this ever matches.
  static constexpr Id kSeenOnly = alignof(KnownStack) / sizeof(uint64_t);
  static constexpr size_t kNewPlaces = 64;
  static constexpr size_t kStoreBytes = size_t{448} << 10;
  static constexpr int kLatestBits = 12;
  static_assert(kStoreBytes / sizeof(uint64_t) <= UINT16_MAX);

  static uint64_t key_of(Caller caller) { return (caller.pc() ^ caller.sp << 16) * kGoldenRatio; }
  KnownStack& at(Id id) { return *pointer_to<KnownStack>(address_of(store_.data()) + id * sizeof(uint64_t)); }
  Id& latest(Caller caller) { return latest_[key_of(caller) >> (64 - kLatestBits)]; }
  void lead_to(Id id, Caller caller);
  Id take_lasting_place();

  uint64_t dead_end_ = 0;  // the clue at which the last search gave up
  size_t new_walks_ = 0;
  size_t lasting_bytes_ = 0;
  size_t granted_bytes_ = 0;
  std::array<Id, size_t{1} << kLatestBits> latest_{};
  Hints by_clue_;
  Hints by_walk_;
  alignas(KnownStack) std::array<std::byte, kStoreBytes> store_{};
};

}  // namespace whofreed
