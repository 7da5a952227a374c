#include "shim/base/word_map.h"

#include <sys/mman.h>

#include <bit>

#include "shim/base/kernel.h"

namespace whofreed {

bool WordMap::store(uint64_t key, uint64_t value) {
  if (size_ * 8 >= entries(table_.load(std::memory_order_relaxed)).size() * 5 && !grow()) return false;
  Entry* entry = probe<true>(table_.load(std::memory_order_relaxed), key);
  if (entry->key.load(std::memory_order_relaxed) == 0) ++size_;
  entry->key.store(key, std::memory_order_release);
  entry->value.store(value, std::memory_order_release);
  return true;
}

bool WordMap::grow() {
  const std::span<Entry> old = entries(table_.load(std::memory_order_relaxed));
  const size_t capacity = old.empty() ? kPageSize / sizeof(Entry) : 2 * old.size();
  void* pages = map_dense_pages(capacity * sizeof(Entry));
  if (pages == nullptr) return false;
  const uintptr_t table = address_of(pages) | static_cast<uintptr_t>(std::countl_zero(capacity - 1));
  size_t moved = 0;
  update_each([&](uint64_t key, uint64_t value) {
    Entry* entry = probe<true>(table, key);
    entry->key.store(key, std::memory_order_relaxed);
    entry->value.store(value, std::memory_order_relaxed);
    ++moved;
    return value;
  });
  table_.store(table, std::memory_order_release);
  size_ = moved;
  // Readers may still be in the old table. It stays mapped, and reads as empty.
  if (!old.empty()) kernel(SYS_madvise, old.data(), old.size_bytes(), MADV_DONTNEED);
  return true;
}

void WordMap::clear() {
  const std::span<Entry> old = entries(table_.exchange(0));
  if (!old.empty()) unmap_pages(old.data(), old.size_bytes());
  size_ = 0;
}

}  // namespace whofreed
