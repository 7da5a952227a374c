#include "shim/base/word_map.h"

namespace whofreed {

void WordMap::put(Table& table, uint64_t key, uint64_t value) {
  uint64_t seen = 0;
  Entry* entry = place_of(table, key, seen);
  if (seen == 0) ++size_;
  entry->key.store(key, std::memory_order_release);
  entry->value.store(value, std::memory_order_release);
}

bool WordMap::store(uint64_t key, uint64_t value) {
  const auto move = [&](const Entry& entry, Table& larger) {
    if (entry.value != 0) put(larger, entry.key, entry.value);
    if (entry.key != 0) --size_;
  };
  uint64_t seen = 0;
  place_of(table_, key, seen);
  if (seen == 0 && size_ * 2 >= table_.entries().size() && !table_.grow(move)) return false;
  put(table_, key, value);
  return true;
}

}  // namespace whofreed
