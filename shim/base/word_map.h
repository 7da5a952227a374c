#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "shim/base/hash.h"
#include "shim/base/open_table.h"

namespace whofreed {

// A growing map from non-zero words to words, where the value 0 means absent. Valid when zeroed.
// `find` needs no lock, but may miss while the map grows: ask again under the lock that writers hold.
class WordMap {
 public:
  [[nodiscard, gnu::always_inline]] uint64_t find(uint64_t key) const {
    uint64_t seen = 0;
    const Entry* entry = place_of(table_, key, seen);
    return seen != 0 ? entry->value.load(std::memory_order_acquire) : 0;
  }

  // Stores `value`, and gives the one before it. Nothing if there is no memory.
  std::optional<uint64_t> exchange(uint64_t key, uint64_t value) {
    uint64_t seen = 0;
    Entry* entry = place_of(table_, key, seen);
    if (seen == 0 && (entry = add(key)) == nullptr) return std::nullopt;
    const uint64_t before = entry->value.load(std::memory_order_relaxed);
    entry->value.store(value, std::memory_order_release);
    return before;
  }

  // False if there is no memory.
  bool store(uint64_t key, uint64_t value) { return exchange(key, value).has_value(); }

  // `visit(key, value)` returns the value to keep.
  template <typename Visit>
  void update_each(Visit visit) {
    for (Entry& entry : table_.entries()) {
      const uint64_t value = entry.value.load(std::memory_order_relaxed);
      if (value == 0) continue;
      const uint64_t kept = visit(entry.key.load(std::memory_order_relaxed), value);
      if (kept != value) entry.value.store(kept, std::memory_order_release);
    }
  }

  // Only while no other thread runs.
  void clear() {
    table_.clear();
    size_ = 0;
  }

  [[nodiscard]] size_t size() const { return size_; }

 private:
  struct Entry {
    std::atomic<uint64_t> key;
    std::atomic<uint64_t> value;
  };
  using Table = OpenTable<Entry>;

  // Its entry, or the vacant one where it belongs. `seen` becomes that entry's key.
  [[gnu::always_inline]] static Entry* place_of(const Table& table, uint64_t key, uint64_t& seen) {
    return table.probe(key * kGoldenRatio, [&](const Entry& entry) {
      seen = entry.key.load(std::memory_order_acquire);
      return seen == key || seen == 0;
    });
  }

  // These two for a key that is not there. The first gives null if there is no memory.
  Entry* add(uint64_t key);
  Entry& occupy(Table& table, uint64_t key);

  Table table_;
  size_t size_ = 0;
};

}  // namespace whofreed
