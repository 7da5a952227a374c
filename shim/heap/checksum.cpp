#include "shim/heap/checksum.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "shim/base/hash.h"

namespace whofreed {
namespace {

// Sums, and sums of sums, of 16-byte pieces, so that moved and cancelling changes show too.
struct Sums {
  using Lanes = uint64_t __attribute__((vector_size(16)));
  static_assert(sizeof(Lanes) == kPiece);

  [[gnu::target("sse2"), gnu::always_inline]] void add_piece(uintptr_t address) {
    Lanes piece;
    __builtin_memcpy(&piece, reinterpret_cast<const void*>(address), kPiece);
    weighted += plain += piece;
  }

  [[gnu::target("sse2"), gnu::always_inline]] void add(uintptr_t address, size_t length) {
    for (size_t pair = 0; pair < length / (2 * kPiece); ++pair) {
      add_piece(address + 2 * kPiece * pair);
      add_piece(address + 2 * kPiece * pair + kPiece);
    }
    if ((length & kPiece) != 0) add_piece(address + round_down(length, 2 * kPiece));
    for (size_t offset = round_down(length, kPiece); offset < length; ++offset)
      weighted += plain += Lanes{load<uint8_t>(address + offset), 0};
  }

  [[nodiscard, gnu::target("sse2"), gnu::always_inline]] uint32_t checksum() const {
    const Lanes mixed = weighted + plain + Lanes{plain[1], plain[0]};
    return static_cast<uint32_t>(fold_product(mixed[0], kGoldenRatio) + fold_product(mixed[1], scramble(1)));
  }

  Lanes plain;
  Lanes weighted;
};

[[gnu::target("sse2"), gnu::always_inline]] inline uint32_t checksum_inline(uintptr_t address,
                                                                            size_t length) {
  Sums sums{};
  sums.add(address, length);
  return sums.checksum();
}

[[gnu::target("sse2"), gnu::always_inline]] inline uint32_t survey_inline(uintptr_t address, size_t length,
                                                                          Landmarks& landmarks) {
  using Lanes = Sums::Lanes;
  using Bytes = char __attribute__((vector_size(16)));
  Sums sums{};
  Lanes parts{};
  const size_t step = Landmarks::part_length(length);
  const auto add_part = [&](size_t offset, size_t part_length)
      __attribute__((target("sse2"), always_inline)) {
    const Lanes before = sums.plain;
    sums.add(address + offset, part_length);
    parts = parts << 8 | (Lanes(__builtin_ia32_psadbw128(Bytes(sums.plain - before), Bytes{})) & 0xff);
  };
  size_t offset = 0;
#pragma GCC unroll 8
  for (size_t part = 0; part < Landmarks::kParts; ++part, offset += step) {
    if (offset < length) add_part(offset, std::min(step, length - offset));
  }
  const auto both = Lanes(Bytes(parts) + Bytes(Lanes{parts[1], 0}));
  landmarks = {sums.plain[0] + sums.plain[1], both[0]};
  return sums.checksum();
}

uintptr_t aligned(uintptr_t address) {
  return address_of(__builtin_assume_aligned(pointer_to(address), kPiece));
}

template <size_t Length>
[[gnu::target("sse2")]] uint32_t checksum_fixed(uintptr_t address) {
  return checksum_inline(aligned(address), Length);
}

template <size_t Length>
[[gnu::target("sse2")]] uint32_t survey_fixed(uintptr_t address, Landmarks& landmarks) {
  return survey_inline(aligned(address), Length, landmarks);
}

template <size_t... Pieces>
constexpr auto fixed_lengths(std::index_sequence<Pieces...>) {
  return std::array{FixedLength{checksum_fixed<Pieces * kPiece>, survey_fixed<Pieces * kPiece>}...};
}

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
  const size_t steps = length / kPiece + length % kPiece;
  const size_t end = std::min(within.to != 0 ? within.to : length, round_down(length, kPiece));
  LocatedChange exact;
  for (size_t offset = within.from; offset < end; offset += sizeof added) {
    Sums undone = sums;
    const size_t lane = offset / sizeof added % 2;
    undone.plain[lane] -= added;
    undone.weighted[lane] -= added * (steps - offset / kPiece);
    if (undone.checksum() != checksum_then) continue;
    if (exact.is_exact) return within;
    const auto word = load<uint64_t>(address + offset);
    exact = changed_bytes_of_word(offset, word, word - added);
  }
  return exact.is_exact ? exact : within;
}

}  // namespace

constinit const decltype(kFixedLengths) kFixedLengths =
    fixed_lengths(std::make_index_sequence<std::tuple_size_v<decltype(kFixedLengths)>>());

[[gnu::target("sse2")]] uint32_t checksum(uintptr_t address, size_t length) {
  return checksum_inline(address, length);
}

[[gnu::target("sse2")]] uint32_t survey(uintptr_t address, size_t length, Landmarks& landmarks) {
  return survey_inline(address, length, landmarks);
}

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
