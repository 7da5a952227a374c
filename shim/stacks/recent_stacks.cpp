#include "shim/stacks/recent_stacks.h"

#include <atomic>

namespace whofreed {
namespace {

constexpr int kMostGuesses = 8;
constexpr size_t kGrantStep = size_t{32} << 10;
constexpr size_t kMostBytesOfAllThreads = size_t{8} << 20;

constinit std::atomic<size_t> all_granted_bytes;

uint64_t walk_key(SiteHash hash, Caller caller) { return hash.key() + caller.sp; }

}  // namespace

void RecentStacks::lead_to(Id id, Caller caller) {
  latest(caller) = id;
  by_clue_.store(dead_end_, id);
}

SiteId RecentStacks::find_next(const Function& function, Caller caller, uintptr_t found) {
  Id id = latest(caller);
  for (int guess = 0; guess < kMostGuesses; ++guess) {
    dead_end_ = found != 0 ? found ^ (static_cast<uint64_t>(id) << 40) : key_of(caller);
    if ((id = by_clue_.find(dead_end_)) == 0) break;
    const KnownStack::Comparison comparison = at(id).compare(function, caller);
    if (comparison.site != 0) {
      latest(caller) = id;
      return comparison.site;
    }
    if ((found = comparison.found) == 0) break;
  }
  return 0;
}

SiteId RecentStacks::find_walked(const Function& function, Caller caller, SiteHash hash) {
  const Id id = by_walk_.find(walk_key(hash, caller));
  const SiteId site = id != 0 ? at(id).compare(function, caller).site : 0;
  if (site != 0) lead_to(id, caller);
  return site;
}

// When there is no more room, all are forgotten.
RecentStacks::Id RecentStacks::take_lasting_place() {
  constexpr size_t kFirst = (1 + kNewPlaces) * sizeof(KnownStack);
  if (lasting_bytes_ + sizeof(KnownStack) > kGrantStep + granted_bytes_) {
    if (kFirst + granted_bytes_ + 2 * kGrantStep <= kStoreBytes &&
        all_granted_bytes.fetch_add(kGrantStep, std::memory_order_relaxed) < kMostBytesOfAllThreads) {
      granted_bytes_ += kGrantStep;
    } else {
      clear();
    }
  }
  return (kFirst + lasting_bytes_) / sizeof(uint64_t);
}

KnownStack* RecentStacks::start(const Function& function, Caller caller, SiteHash hash) {
  if (dead_end_ == key_of(caller) && by_clue_.find(dead_end_) == 0) {
    by_clue_.store(dead_end_, kSeenOnly);
    return nullptr;
  }
  const bool is_back = by_walk_.find(walk_key(hash, caller)) != 0;
  const Id id = is_back ? take_lasting_place()
                        : (1 + new_walks_++ % kNewPlaces) * sizeof(KnownStack) / sizeof(uint64_t);
  by_walk_.store(walk_key(hash, caller), id);
  lead_to(id, caller);
  at(id).start(function, caller);
  return &at(id);
}

void RecentStacks::finish(KnownStack& stack, size_t words, SiteId site) {
  const size_t bytes = stack.finish(words, site);
  if (words > 0 && address_of(&stack) > address_of(store_.data()) + kNewPlaces * sizeof(KnownStack))
    lasting_bytes_ += round_up(bytes, alignof(KnownStack));
}

void RecentStacks::clear() {
  latest_ = {};
  by_clue_.clear();
  by_walk_.clear();
  lasting_bytes_ = 0;
}

}  // namespace whofreed
