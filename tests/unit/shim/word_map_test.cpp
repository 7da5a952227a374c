#include "shim/base/word_map.h"

#include <gtest/gtest.h>

#include <thread>

namespace whofreed {
namespace {

TEST(WordMap, AReaderMayMissDuringGrowthButIsNeverMisled) {
  constexpr uint64_t kKeys = 300000;
  WordMap map;
  std::atomic<uint64_t> stored = 1;
  uint64_t wrong = 0;
  {
    const std::jthread reader([&] {
      for (uint64_t turn = 0; stored < kKeys; ++turn) {
        const uint64_t key = 1 + scramble(turn) % stored;
        const uint64_t value = map.find(key);
        wrong += value != 0 && value != ~key ? 1 : 0;
      }
    });
    for (uint64_t key = 1; key <= kKeys; stored = key++) map.store(key, ~key);
  }
  EXPECT_EQ(wrong, 0U);
  for (uint64_t key = 1; key <= kKeys; ++key) ASSERT_EQ(map.find(key), ~key);
  EXPECT_EQ(map.find(kKeys + 1), 0U);
}

TEST(WordMap, AZeroValueRemovesAKeyWithoutHidingOthers) {
  WordMap map;
  for (uint64_t key = 1; key <= 1000; ++key) map.store(key, key);
  map.update_each([](uint64_t key, uint64_t value) { return key % 2 == 0 ? 0 : value; });
  for (uint64_t key = 1; key <= 1000; ++key) ASSERT_EQ(map.find(key), key % 2 == 0 ? 0 : key);
  map.clear();
  EXPECT_EQ(map.find(1), 0U);
}

}  // namespace
}  // namespace whofreed
