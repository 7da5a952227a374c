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
  using Piece [[gnu::aligned(1), gnu::may_alias]] = Lanes;
  const Piece* piece = static_cast<const Piece*>(
      pointer_to(address));  // NOLINT(modernize-use-auto): auto drops the attributes
  for (const Piece* const pairs_end = piece + length / 32 * 2; piece != pairs_end; piece += 2) {
    weighted += sum += piece[0];
    weighted += sum += piece[1];
  }
  if ((length & 16) != 0) weighted += sum += *piece;
  for (size_t offset = round_down(length, 16); offset != length; ++offset)
    weighted += sum += Lanes{load<uint8_t>(address + offset), 0};
  const Lanes mixed = weighted + sum + Lanes{sum[1], sum[0]};
  return static_cast<uint32_t>(fold_product(mixed[0], kGoldenRatio) + fold_product(mixed[1], scramble(1)));
}

}  // namespace whofreed
