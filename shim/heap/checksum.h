// What is remembered of a freed block's bytes. The shim's only vector code, so never for a pool's call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "shim/base/hash.h"
#include "shim/base/memory.h"

namespace whofreed {

// Sums, and sums of sums, of 16-byte pieces, so that moved and cancelling changes show too.
struct Sums {
  using Lanes = uint64_t __attribute__((vector_size(16)));
  static constexpr size_t kPiece = sizeof(Lanes);

  [[gnu::target("sse2"), gnu::always_inline]] Lanes add_piece(uintptr_t address) {
    Lanes piece;
    __builtin_memcpy(&piece, reinterpret_cast<const void*>(address), kPiece);
    weighted += plain += piece;
    return piece;
  }

  [[gnu::target("sse2"), gnu::always_inline]] void add(uintptr_t address, size_t length) {
    const uintptr_t end = address + length;
    for (const uintptr_t pairs_end = address + round_down(length, 2 * kPiece); address != pairs_end;
         address += 2 * kPiece) {
      add_piece(address);
      add_piece(address + kPiece);
    }
    if ((length & kPiece) != 0) add_piece(address);
    for (address = end - length % kPiece; address != end; ++address)
      weighted += plain += Lanes{load<uint8_t>(address), 0};
  }

  [[nodiscard, gnu::target("sse2"), gnu::always_inline]] uint32_t checksum() const {
    const Lanes mixed = weighted + plain + Lanes{plain[1], plain[0]};
    return static_cast<uint32_t>(fold_product(mixed[0], kGoldenRatio) + fold_product(mixed[1], scramble(1)));
  }

  Lanes plain;
  Lanes weighted;
};

[[gnu::target("sse2")]] inline uint32_t checksum(uintptr_t address, size_t length) {
  Sums sums{};
  sums.add(address, length);
  return sums.checksum();
}

// Enough to tell later where the bytes have changed.
struct Landmarks {
  static constexpr size_t kParts = 8;
  static constexpr size_t part_length(size_t length) {
    return round_up((length + kParts - 1) / kParts, Sums::kPiece);
  }

  uint64_t word_sum;
  uint64_t parts;  // a byte for each, the last part's lowest
};

// Gives the checksum too.
[[gnu::target("sse2")]] inline uint32_t survey(uintptr_t address, size_t length, Landmarks& landmarks) {
  using Lanes = Sums::Lanes;
  using Bytes = char __attribute__((vector_size(16)));
  Sums sums{};
  Lanes parts{};
  const uintptr_t end = address + length;
  const auto add_part = [&](Lanes sum) __attribute__((target("sse2"), always_inline)) {
    parts = parts << 8 | (Lanes(__builtin_ia32_psadbw128(Bytes(sum), Bytes{})) & 0xff);
  };
  if (length % Sums::kPiece == 0 && length <= Landmarks::kParts * Sums::kPiece) {
    for (; address != end; address += Sums::kPiece) add_part(sums.add_piece(address));
  } else {
    for (const size_t step = Landmarks::part_length(length); address < end; address += step) {
      const Lanes before = sums.plain;
      sums.add(address, end - address < step ? end - address : step);
      add_part(sums.plain - before);
    }
  }
  const auto both = Lanes(Bytes(parts) + Bytes(Lanes{parts[1], 0}));
  landmarks = {sums.plain[0] + sums.plain[1], both[0]};
  return sums.checksum();
}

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
