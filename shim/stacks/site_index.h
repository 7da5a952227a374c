#pragma once

#include <atomic>
#include <cstdint>

#include "shim/base/open_table.h"

namespace whofreed {

using SiteId = uint32_t;  // 0 is a site that is not known
inline constexpr int kSiteIdBits = 27;

// From a site's hash to its id. An interpreter has hundreds of thousands of sites and looks them up at
// random, so an entry is one word: the id, and above it the hash's low bits. Its high bits choose where to
// look. Valid when zeroed. `find` needs no lock, but may miss while the index grows.
class SiteIndex {
 public:
  [[nodiscard]] SiteId find(uint64_t hash) const {
    uint64_t seen = 0;
    (void)table_.probe(hash, [&](const Entry& entry) {
      seen = entry.load(std::memory_order_acquire);
      return seen == 0 || (seen ^ hash << kSiteIdBits) <= kIdMask;
    });
    return seen & kIdMask;
  }

  void prefetch(uint64_t hash) const { table_.prefetch(hash); }

  // Needs the lock. `high_bits_of(id)` gives the top 32 bits of an earlier site's hash. False if there is no
  // memory.
  template <typename HighBits>
  bool add(uint64_t hash, SiteId id, HighBits high_bits_of) {
    const auto move = [&](const Entry& entry, Table& larger) {
      const uint64_t word = entry.load(std::memory_order_relaxed);
      if (word != 0) place(larger, uint64_t{high_bits_of(word & kIdMask)} << 32, word);
    };
    // Eight entries share a cache line, so long runs cost little.
    if (size_ * 6 >= table_.entries().size() * 5 && !table_.grow(move)) return false;
    place(table_, hash, hash << kSiteIdBits | id);
    ++size_;
    return true;
  }

 private:
  using Entry = std::atomic<uint64_t>;
  using Table = OpenTable<Entry>;

  static constexpr uint64_t kIdMask = (uint64_t{1} << kSiteIdBits) - 1;

  static void place(Table& table, uint64_t hash, uint64_t word) {
    table.probe(hash, [](const Entry& entry) { return entry.load(std::memory_order_relaxed) == 0; })
        ->store(word, std::memory_order_release);
  }

  Table table_;
  size_t size_ = 0;
};

}  // namespace whofreed
