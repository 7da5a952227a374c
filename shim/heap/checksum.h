#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/base/hash.h"
#include "shim/base/memory.h"

namespace whofreed {

// Sums, and sums of sums, of 16-byte pieces, so that moved and cancelling changes show too.
inline uint32_t checksum(uintptr_t address, size_t length) {
  using Lanes = uint64_t __attribute__((vector_size(16)));
  Lanes sum{};
  Lanes weighted{};
  const uintptr_t end = address + length;
  for (; address + sizeof(Lanes) <= end; address += sizeof(Lanes)) weighted += sum += load<Lanes>(address);
  for (; address < end; ++address) weighted += sum += Lanes{load<uint8_t>(address), 0};
  // A change in the top bits of a sum must not be multiplied away.
  const auto fold = [](uint64_t lane, uint64_t odd) { return (lane ^ lane >> 32) * odd; };
  return (fold(sum[0], kGoldenRatio) + fold(sum[1], scramble(1) | 1) + fold(weighted[0], scramble(2) | 1) +
          fold(weighted[1], scramble(3) | 1)) >>
         32;
}

}  // namespace whofreed
