#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/base/hash.h"
#include "shim/base/memory.h"

namespace whofreed {

// Sums, and sums of sums, of 16-byte pieces, so that moved and cancelling changes show too.
// A block whose length is no multiple of 32 has some bytes summed twice.
inline uint32_t checksum(uintptr_t address, size_t length) {
  using Lanes = uint64_t __attribute__((vector_size(16)));
  Lanes sum{};
  Lanes weighted{};
  const auto add_two = [&](uintptr_t at) {
    weighted += sum += load<Lanes>(at);
    weighted += sum += load<Lanes>(at + sizeof(Lanes));
  };
  if (length >= 2 * sizeof(Lanes)) [[likely]] {
    const uintptr_t last = address + length - 2 * sizeof(Lanes);
    for (uintptr_t at = address; at < last; at += 2 * sizeof(Lanes)) add_two(at);
    add_two(last);
  } else {
    for (size_t offset = 0; offset < length; ++offset)
      weighted += sum += Lanes{load<uint8_t>(address + offset), 0};
  }
  // A change in the top bits of a sum must not be multiplied away.
  const auto fold = [](uint64_t lane, uint64_t odd) { return (lane ^ lane >> 32) * odd; };
  return (fold(sum[0], kGoldenRatio) + fold(sum[1], scramble(1) | 1) + fold(weighted[0], scramble(2) | 1) +
          fold(weighted[1], scramble(3) | 1)) >>
         32;
}

}  // namespace whofreed
