// What is remembered of a freed block's bytes. The shim's only vector code, so never for a pool's call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "shim/base/memory.h"

namespace whofreed {

inline constexpr size_t kPiece = 16;

uint32_t checksum(uintptr_t address, size_t length);

// Enough to tell later where the bytes have changed.
struct Landmarks {
  static constexpr size_t kParts = 8;
  static constexpr size_t part_length(size_t length) {
    return round_up((length + kParts - 1) / kParts, kPiece);
  }

  uint64_t word_sum;
  uint64_t parts;  // a byte for each, the last part's lowest
};

// Gives the checksum too.
uint32_t survey(uintptr_t address, size_t length, Landmarks& landmarks);

// The same two without loops, whose ends the processor would guess wrong. For an address aligned to a piece.
struct FixedLength {
  uint32_t (*checksum)(uintptr_t address);
  uint32_t (*survey)(uintptr_t address, Landmarks& landmarks);
};

// By the number of pieces.
[[gnu::visibility("hidden")]] extern const std::array<FixedLength, 32> kFixedLengths;

// A half-open range of offsets; empty if nothing is known.
struct LocatedChange {
  size_t from = 0;
  size_t to = 0;
  bool is_exact = false;
  std::array<char, sizeof(uint64_t)> before{};  // if it is exact: what was there
};

// A change within one aligned word is found exactly, and others to the nearest part.
LocatedChange locate_change(uintptr_t address, size_t length, uint32_t checksum_then, const Landmarks& then);

}  // namespace whofreed
