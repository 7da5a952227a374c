#include "shim/heap/checksum.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "shim/base/hash.h"

namespace whofreed {
namespace {

TEST(Checksum, NoticesEveryFlippedBitInsideAndNoneOutside) {
  for (const size_t length : {1, 8, 31, 32, 33, 48, 100, 1024}) {
    std::vector<uint8_t> bytes(length + 2);
    const uint32_t clean = checksum(address_of(&bytes[1]), length);
    for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
      bytes[bit / 8] ^= 1U << bit % 8;
      ASSERT_EQ(checksum(address_of(&bytes[1]), length) != clean, bit >= 8 && bit / 8 <= length)
          << length << " " << bit;
      bytes[bit / 8] ^= 1U << bit % 8;
    }
  }
}

TEST(Checksum, NoticesSwapsAndChangesThatCancel) {
  std::array<uint64_t, 16> words{};
  std::iota(words.begin(), words.end(), 1000);
  const uint32_t clean = checksum(address_of(words.data()), sizeof words);
  for (size_t first = 0; first < words.size(); ++first) {
    for (size_t second = 0; second < first; ++second) {
      auto swapped = words;
      std::swap(swapped[first], swapped[second]);
      EXPECT_NE(checksum(address_of(swapped.data()), sizeof words), clean);
      auto balanced = words;
      ++balanced[first];
      --balanced[second];
      EXPECT_NE(checksum(address_of(balanced.data()), sizeof words), clean);
    }
  }
}

TEST(Checksum, IsTheSameAtEachFixedLength) {
  alignas(kPiece) std::array<uint8_t, kFixedLengths.size() * kPiece> bytes{};
  std::generate(bytes.begin(), bytes.end(), [count = 0U]() mutable { return scramble(++count); });
  const uintptr_t address = address_of(bytes.data());
  for (size_t pieces = 0; pieces < kFixedLengths.size(); ++pieces) {
    Landmarks fixed{};
    Landmarks general{};
    const uint32_t expected = survey(address, pieces * kPiece, general);
    EXPECT_EQ(kFixedLengths[pieces].checksum(address), expected) << pieces;
    EXPECT_EQ(kFixedLengths[pieces].survey(address, fixed), expected) << pieces;
    EXPECT_EQ(std::pair(fixed.word_sum, fixed.parts), std::pair(general.word_sum, general.parts)) << pieces;
  }
}

// What locate_change says after `change` has had the bytes.
template <typename Change>
LocatedChange located(size_t length, Change change) {
  std::vector<uint8_t> bytes(length);
  std::iota(bytes.begin(), bytes.end(), 7);
  Landmarks landmarks{};
  const uint32_t clean = survey(address_of(bytes.data()), length, landmarks);
  EXPECT_EQ(clean, checksum(address_of(bytes.data()), length));
  change(bytes);
  return locate_change(address_of(bytes.data()), length, clean, landmarks);
}

TEST(Checksum, FindsOneChangedByteExactly) {
  for (const size_t length : {32, 48, 128, 144, 272, 1024}) {
    for (size_t offset = 0; offset < length; offset += 3) {
      const LocatedChange change = located(length, [&](auto& bytes) { bytes[offset] ^= 0x55; });
      ASSERT_TRUE(change.is_exact) << length << " " << offset;
      ASSERT_EQ(std::pair(change.from, change.to), std::pair(offset, offset + 1));
      ASSERT_EQ(change.before[0], static_cast<char>(7 + offset));
    }
  }
}

TEST(Checksum, BoundsSeveralChangesByTheirParts) {
  for (const size_t length : {48, 100, 144, 1000}) {
    const LocatedChange change = located(length, [&](auto& bytes) { ++bytes[17], ++bytes[length - 1]; });
    EXPECT_EQ(change.from, round_down(17, Landmarks::part_length(length)));
    EXPECT_EQ(change.to, length);
  }
}

}  // namespace
}  // namespace whofreed
