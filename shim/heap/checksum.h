#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "shim/base/hash.h"
#include "shim/base/memory.h"

namespace whofreed {

// Sums, and sums of sums, of 16-byte pieces, so that moved and cancelling changes show too.
[[gnu::always_inline]] inline uint32_t checksum(uintptr_t address, size_t length) {
  using Lanes = uint64_t __attribute__((vector_size(16)));
  Lanes sum{};
  Lanes weighted{};
  const auto add = [&](Lanes piece) { weighted += sum += piece; };
  const uintptr_t end = address + length;
  for (const uintptr_t pairs_end = address + round_down(length, 32); address != pairs_end; address += 32) {
    add(load<Lanes>(address));
    add(load<Lanes>(address + 16));
  }
  if ((length & 16) != 0) add(load<Lanes>(std::exchange(address, address + 16)));
  if (length % 16 != 0) [[unlikely]] {
    for (; address != end; ++address) add(Lanes{load<uint8_t>(address), 0});
  }
  const Lanes mixed = weighted + sum + Lanes{sum[1], sum[0]};
  return static_cast<uint32_t>(fold_product(mixed[0], kGoldenRatio) + fold_product(mixed[1], scramble(1)));
}

}  // namespace whofreed
