#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/base/hash.h"
#include "shim/base/memory.h"

namespace whofreed {

// Sums, and sums of sums, of 16-byte pieces, so that moved and cancelling changes show too.
// The shim's only vector code, so never for a pool's call.
[[gnu::target("sse2")]] inline uint32_t checksum(uintptr_t address, size_t length) {
  using Lanes = uint64_t __attribute__((vector_size(16)));
  Lanes sum{};
  Lanes weighted{};
  Lanes first;
  Lanes second;
  const char* at = pointer_to<char>(address);
  for (const char* const pairs_end = at + round_down(length, 32); at != pairs_end; at += 32) {
    __builtin_memcpy(&first, at, sizeof(Lanes));
    __builtin_memcpy(&second, at + sizeof(Lanes), sizeof(Lanes));
    weighted += sum += first;
    weighted += sum += second;
  }
  if ((length & 16) != 0) {
    __builtin_memcpy(&first, at, sizeof(Lanes));
    weighted += sum += first;
  }
  for (size_t offset = round_down(length, 16); offset != length; ++offset)
    weighted += sum += Lanes{load<uint8_t>(address + offset), 0};
  const Lanes mixed = weighted + sum + Lanes{sum[1], sum[0]};
  return static_cast<uint32_t>(fold_product(mixed[0], kGoldenRatio) + fold_product(mixed[1], scramble(1)));
}

}  // namespace whofreed
