#pragma once

#include <atomic>
#include <bit>
#include <span>

#include "shim/base/memory.h"

namespace whofreed {

// The array of a hash table with linear probing, which readers use without a lock while one writer replaces
// it by a larger one. A zeroed entry is vacant, and some always are. Valid when zeroed.
template <typename Entry>
class OpenTable {
 public:
  // The first entry from the place of `hash` for which `stop` is true. Null if there is no array yet.
  template <typename Stop>
  [[nodiscard, gnu::always_inline]] Entry* probe(uint64_t hash, Stop stop) const {
    const uintptr_t array = array_.load(std::memory_order_acquire);
    if (array == 0) [[unlikely]] {
      return nullptr;
    }
    auto* first = pointer_to<Entry>(array & ~kShiftMask);
    size_t index = hash >> (array & kShiftMask);
    while (!stop(first[index])) index = (index + 1) & (~size_t{0} >> (array & kShiftMask));
    return &first[index];
  }

  void prefetch(uint64_t hash) const {
    (void)probe(hash, [](const Entry& entry) { return __builtin_prefetch(&entry), true; });
  }

  [[nodiscard]] std::span<Entry> entries() const {
    const uintptr_t array = array_.load(std::memory_order_relaxed);
    if (array == 0) return {};
    return {pointer_to<Entry>(array & ~kShiftMask), (~size_t{0} >> (array & kShiftMask)) + 1};
  }

  // Calls `move(entry, larger)` for each entry. False if there is no memory.
  template <typename Move>
  bool grow(Move move) {
    const std::span<Entry> old = entries();
    const size_t capacity = old.empty() ? kPageSize / sizeof(Entry) : 2 * old.size();
    void* pages = map_dense_pages(capacity * sizeof(Entry));
    if (pages == nullptr) return false;
    OpenTable larger;
    larger.array_ = address_of(pages) | static_cast<uintptr_t>(std::countl_zero(capacity - 1));
    for (const Entry& entry : old) move(entry, larger);
    array_.store(larger.array_, std::memory_order_release);
    // Readers may still be in the old array, and will find it vacant.
    clear_pages(old.data(), old.size_bytes());
    return true;
  }

  // Only while no other thread runs.
  void clear() {
    unmap_pages(entries().data(), entries().size_bytes());
    array_ = 0;
  }

 private:
  static constexpr uintptr_t kShiftMask = 63;

  // Its address plus the shift that turns a hash into an index, so that one load gives both.
  std::atomic<uintptr_t> array_{};
};

}  // namespace whofreed
