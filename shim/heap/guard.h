// The guard bytes that follow each block: from its end to the end of its span.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "shim/base/hash.h"
#include "shim/base/memory.h"

namespace whofreed {

// A block with 8 or more guard bytes, and no shorter than the granule of the ledger's common tier.
constexpr size_t guarded_span(size_t size) {
  return std::max<size_t>(32, round_up(size + sizeof(uint64_t), 16));
}

// Its bytes differ from block to block, so that copying one element too many shows. Each is from 0x80 to
// 0x9f: not zero, not ASCII, and as a floating-point number so tiny that adding to it shows.
class Guard {
 public:
  Guard(uintptr_t block, size_t size)
      : word_((fold_product(block, kGoldenRatio) & 0x1f1f1f1f1f1f1f1f) | 0x8080808080808080),
        first_(block + size),
        last_(block + guarded_span(size) - sizeof word_) {}

  void write() const {
    store(first_, word_at_first());
    store(before_last(2), word_);
    store(before_last(1), word_);
    store(last_, word_);
  }

  void write_until(uintptr_t end) const {
    for (uintptr_t address = first_; address != end; ++address) store(address, byte_at(address));
  }

  [[nodiscard]] bool is_intact() const {
    return ((load(first_) ^ word_at_first()) | (load(before_last(2)) ^ word_) |
            (load(before_last(1)) ^ word_) | (load(last_) ^ word_)) == 0;
  }

  [[nodiscard]] bool is_intact_at(uintptr_t address) const {
    return load<uint8_t>(address) == byte_at(address);
  }

 private:
  [[nodiscard]] uint8_t byte_at(uintptr_t address) const {
    return static_cast<uint8_t>(word_ >> 8 * (address % sizeof word_));
  }

  // There are 8 to 32 bytes, so four words that may overlap cover them without a branch. Only the first is
  // unaligned.
  [[nodiscard]] uint64_t word_at_first() const {
    return std::rotr(word_, static_cast<int>(8 * (first_ % sizeof word_)));
  }
  [[nodiscard]] uintptr_t before_last(size_t words) const {
    return std::max(last_ - words * sizeof word_, round_up(first_, sizeof word_));
  }

  uint64_t word_;
  uintptr_t first_;
  uintptr_t last_;
};

}  // namespace whofreed
