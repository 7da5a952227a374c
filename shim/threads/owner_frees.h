#pragma once

#include <cstdint>

#include "shim/stacks/sites.h"

namespace whofreed {

// Counts each site's frees by the owner, which rank its cross-thread frees. A site is seldom in the cache, so
// once a thread has freed many blocks, one free picked at random counts for several. Valid when zeroed.
class OwnerFrees {
 public:
  void add(SiteId site) {
    if (++frees_ <= kCountedExactly) return sites.count_owner_frees(site, 1);
    if (frees_ * kGoldenRatio <= UINT64_MAX / kSampleWeight) [[unlikely]] {
      sites.count_owner_frees(site, kSampleWeight);
    }
  }

 private:
  static constexpr uint64_t kCountedExactly = 100000;
  static constexpr uint16_t kSampleWeight = 32;

  uint64_t frees_ = 0;
};

}  // namespace whofreed
