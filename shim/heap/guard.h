// The guard bytes that follow each block: from its end to the end of its span.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "shim/base/memory.h"

namespace whofreed {

// Not zero, not text and not a small number, so that a stray write is unlikely to store the same.
inline constexpr uint8_t kGuardByte = 0xcb;
inline constexpr uint64_t kGuardWord = uint64_t{0x0101010101010101} * kGuardByte;

// A block with 8 or more guard bytes, and no shorter than the granule of the ledger's common tier.
constexpr size_t guarded_span(size_t size) {
  return std::max<size_t>(32, round_up(size + sizeof kGuardWord, 16));
}

// The guard has 8 to 32 bytes, so four words that may overlap cover it without a branch.
struct GuardWords {
  uintptr_t first, second, third, last;

  GuardWords(uintptr_t address, size_t size)
      : first(address + size), last(address + guarded_span(size) - sizeof kGuardWord) {
    second = std::min(first + sizeof kGuardWord, last);
    third = std::min(second + sizeof kGuardWord, last);
  }
};

inline void write_guard(uintptr_t address, size_t size) {
  const GuardWords at(address, size);
  store(at.first, kGuardWord);
  store(at.second, kGuardWord);
  store(at.third, kGuardWord);
  store(at.last, kGuardWord);
}

inline bool is_guard_intact(uintptr_t address, size_t size) {
  const GuardWords at(address, size);
  return ((load(at.first) ^ kGuardWord) | (load(at.second) ^ kGuardWord) | (load(at.third) ^ kGuardWord) |
          (load(at.last) ^ kGuardWord)) == 0;
}

}  // namespace whofreed
