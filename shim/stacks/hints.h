#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "shim/base/hash.h"

namespace whofreed {

// A small map that forgets old keys, and now and then takes one for another. Valid when zeroed.
class Hints {
 public:
  // 0 if there is none.
  [[nodiscard]] uint16_t find(uint64_t key) {
    const auto& [newer, older] = pair_for(key);
    return newer.tag == tag_of(key) ? newer.value : older.tag == tag_of(key) ? older.value : 0;
  }

  void store(uint64_t key, uint16_t value) {
    auto& [newer, older] = pair_for(key);
    if (newer.tag != tag_of(key)) older = newer;
    newer = {tag_of(key), value};
  }

  void clear() { pairs_ = {}; }

 private:
  static constexpr int kPairBits = 12;

  struct Hint {
    uint16_t tag;
    uint16_t value;
  };
  using Pair = std::array<Hint, 2>;

  static uint16_t tag_of(uint64_t key) { return static_cast<uint16_t>(key * kGoldenRatio >> 32); }
  Pair& pair_for(uint64_t key) { return pairs_[table_index(key, kPairBits)]; }

  std::array<Pair, size_t{1} << kPairBits> pairs_{};
};

}  // namespace whofreed
