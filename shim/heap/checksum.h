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
  const Lanes mixed = weighted + sum + Lanes{sum[1], sum[0]};
  return static_cast<uint32_t>(fold_product(mixed[0], kGoldenRatio) + fold_product(mixed[1], scramble(1)));
}

}  // namespace whofreed
