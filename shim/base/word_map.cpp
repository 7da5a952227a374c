#include "shim/base/word_map.h"

namespace whofreed {

WordMap::Entry& WordMap::occupy(Table& table, uint64_t key) {
  uint64_t seen = 0;
  Entry& entry = *place_of(table, key, seen);
  entry.key.store(key, std::memory_order_release);
  ++size_;
  return entry;
}

[[gnu::noinline]] WordMap::Entry* WordMap::add(uint64_t key) {
  const auto move = [&](const Entry& entry, Table& larger) {
    if (entry.value != 0) occupy(larger, entry.key).value.store(entry.value, std::memory_order_relaxed);
    if (entry.key != 0) --size_;
  };
  if (size_ * 2 >= table_.entries().size() && !table_.grow(move)) return nullptr;
  return &occupy(table_, key);
}

}  // namespace whofreed
