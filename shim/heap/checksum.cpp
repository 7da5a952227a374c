#include "shim/heap/checksum.h"

#include <algorithm>
#include <bit>

namespace whofreed {
namespace {

LocatedChange changed_parts(size_t length, uint64_t differing) {
  if (differing == 0) return {};
  const size_t step = Landmarks::part_length(length);
  const size_t count = (length + step - 1) / step;
  return {(count - 1 - (std::bit_width(differing) - 1) / 8) * step,
          std::min(length, (count - std::countr_zero(differing) / 8) * step)};
}

LocatedChange changed_bytes_of_word(size_t offset, uint64_t now, uint64_t before) {
  const size_t first = std::countr_zero(now ^ before) / 8;
  return {offset + first, offset + (std::bit_width(now ^ before) + 7) / 8, true,
          std::bit_cast<decltype(LocatedChange::before)>(before >> 8 * first)};
}

// If one word has all of the difference, taking that away again gives the old checksum.
[[gnu::target("sse2")]] LocatedChange changed_word(uintptr_t address, size_t length, LocatedChange within,
                                                   uint64_t added, uint32_t checksum_then) {
  Sums sums{};
  sums.add(address, length);
  const size_t steps = length / Sums::kPiece + length % Sums::kPiece;
  const size_t end = std::min(within.to != 0 ? within.to : length, round_down(length, Sums::kPiece));
  LocatedChange exact;
  for (size_t offset = within.from; offset < end; offset += sizeof added) {
    Sums undone = sums;
    const size_t lane = offset / sizeof added % 2;
    undone.plain[lane] -= added;
    undone.weighted[lane] -= added * (steps - offset / Sums::kPiece);
    if (undone.checksum() != checksum_then) continue;
    if (exact.is_exact) return within;
    const auto word = load<uint64_t>(address + offset);
    exact = changed_bytes_of_word(offset, word, word - added);
  }
  return exact.is_exact ? exact : within;
}

}  // namespace

LocatedChange locate_change(uintptr_t address, size_t length, uint32_t checksum_then, const Landmarks& then) {
  Landmarks now{};
  survey(address, length, now);
  const uint64_t differing = now.parts ^ then.parts;
  const LocatedChange rough = changed_parts(length, differing);
  // Two words that changed alike would pass for one halfway between them.
  if (now.word_sum == then.word_sum || rough.to - rough.from > Landmarks::part_length(length)) return rough;
  return changed_word(address, length, rough, now.word_sum - then.word_sum, checksum_then);
}

}  // namespace whofreed
