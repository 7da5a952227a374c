#pragma once

#include <array>
#include <atomic>

#include "shim/stacks/sites.h"

namespace whofreed {

// Counts a site's frees by the owner a few frees late, when the site has come from memory. Valid when zeroed.
class OwnerFrees {
 public:
  void add(SiteId site) {
    sites.prefetch(site);
    std::atomic<SiteId>& place = waiting_[turn_++ % waiting_.size()];
    sites.count_owner_free(place.load(std::memory_order_relaxed));
    place.store(site, std::memory_order_relaxed);
  }

  // From any thread.
  void flush() {
    for (std::atomic<SiteId>& place : waiting_) sites.count_owner_free(place.exchange(0));
  }

 private:
  std::array<std::atomic<SiteId>, 4> waiting_{};
  uint32_t turn_ = 0;
};

}  // namespace whofreed
