#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "shim/base/hash.h"
#include "shim/base/memory.h"

namespace whofreed {

// A growing map from non-zero words to words, where the value 0 means absent. Valid when zeroed.
// `find` needs no lock, but may miss while the map grows: ask again under the lock that writers hold.
class WordMap {
 public:
  [[nodiscard]] uint64_t find(uint64_t key) const {
    const uintptr_t table = table_.load(std::memory_order_acquire);
    if (table == 0) [[unlikely]] {
      return 0;
    }
    const Entry* entry = probe(table, key);
    return entry != nullptr ? entry->value.load(std::memory_order_acquire) : 0;
  }

  void prefetch(uint64_t key) const {
    const uintptr_t table = table_.load(std::memory_order_relaxed);
    __builtin_prefetch(
        pointer_to((table & ~kShiftMask) + (key * kGoldenRatio >> (table & kShiftMask)) * sizeof(Entry)));
  }

  // False if there is no memory.
  bool store(uint64_t key, uint64_t value);

  // `visit(key, value)` returns the value to keep.
  template <typename Visit>
  void update_each(Visit visit) {
    for (Entry& entry : entries(table_.load(std::memory_order_relaxed))) {
      const uint64_t value = entry.value.load(std::memory_order_relaxed);
      if (value == 0) continue;
      const uint64_t kept = visit(entry.key.load(std::memory_order_relaxed), value);
      if (kept != value) entry.value.store(kept, std::memory_order_release);
    }
  }

  // Only while no other thread runs.
  void clear();

  [[nodiscard]] size_t size() const { return size_; }

 private:
  struct Entry {
    std::atomic<uint64_t> key;
    std::atomic<uint64_t> value;
  };

  // A table is its address plus the shift that turns a hash into an index, so that one load gives both.
  static constexpr uintptr_t kShiftMask = 63;

  static std::span<Entry> entries(uintptr_t table) {
    if (table == 0) return {};
    return {pointer_to<Entry>(table & ~kShiftMask), (~size_t{0} >> (table & kShiftMask)) + 1};
  }

  template <bool OrVacant = false>
  static Entry* probe(uintptr_t table, uint64_t key) {
    auto* first = pointer_to<Entry>(table & ~kShiftMask);
    const uintptr_t shift = table & kShiftMask;
    for (size_t index = key * kGoldenRatio >> shift;; index = (index + 1) & (~size_t{0} >> shift)) {
      const uint64_t found = first[index].key.load(std::memory_order_acquire);
      if (found == key) [[likely]] {
        return &first[index];
      }
      if (found == 0) return OrVacant ? &first[index] : nullptr;
    }
  }

  bool grow();

  std::atomic<uintptr_t> table_{};
  size_t size_ = 0;
};

}  // namespace whofreed
