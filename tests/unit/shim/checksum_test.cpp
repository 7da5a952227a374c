#include "shim/heap/checksum.h"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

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

}  // namespace
}  // namespace whofreed
