#pragma once

#include <cstdint>

#include "shim/stacks/sites.h"

namespace whofreed {

// Counts each site's frees by the owner, which rank its cross-thread frees. A site is seldom in the cache, so
// once a thread has freed many blocks, one free picked at random counts for several. Valid when zeroed.
class OwnerFrees {
 public:
  void add(SiteId site) {
    if (to_skip_-- == 0) [[unlikely]] {
      count(site);
    }
  }

 private:
  static constexpr uint64_t kCountedExactly = 100000;
  static constexpr uint16_t kSampleWeight = 32;

  [[gnu::noinline]] void count(SiteId site) {
    const bool is_sample = ++counted_ > kCountedExactly;
    to_skip_ = is_sample ? scramble(counted_) % (2 * kSampleWeight - 1) : 0;
    sites.count_owner_frees(site, is_sample ? kSampleWeight : 1);
  }

  uint64_t to_skip_ = 0;
  uint64_t counted_ = 0;
};

}  // namespace whofreed
