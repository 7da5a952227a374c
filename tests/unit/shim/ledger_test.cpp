#include "shim/ledger/ledger.h"

#include <gtest/gtest.h>

#include <barrier>
#include <thread>
#include <vector>

namespace whofreed {
namespace {

constexpr uintptr_t kBase = 0x7f00'0000'0000;
constexpr ThreadId kThreads = 4;

template <typename Work>
void on_each_thread(Work work) {
  std::vector<std::jthread> threads;
  for (ThreadId thread = 1; thread <= kThreads; ++thread) threads.emplace_back(work, thread);
}

TEST(Ledger, OneOfRacingFreesWinsAndTheOthersCanNameIt) {
  constexpr size_t kBlocks = 20000;
  Ledger ledger;
  for (size_t index = 0; index < kBlocks; ++index)
    ledger.insert(kBase + 1024 * index, index % 1024, index % 1024, {1, 9}, {});
  std::array<std::vector<Block>, kThreads + 1> seen;
  std::barrier together(kThreads);
  on_each_thread([&](ThreadId thread) {
    for (size_t index = 0; index < kBlocks; ++index) {
      if (index % 64 == 0) together.arrive_and_wait();
      seen[thread].push_back(ledger.release(kBase + 1024 * index, {100 + thread, thread}));
    }
  });
  for (size_t index = 0; index < kBlocks; ++index) {
    const Actor winner = ledger.find(kBase + 1024 * index).freed;
    ASSERT_EQ(winner.site, 100 + winner.thread);
    for (ThreadId thread = 1; thread <= kThreads; ++thread) {
      const Block& block = seen[thread][index];
      ASSERT_TRUE(thread == winner.thread ? block.is_live() : block.is_freed() && block.freed == winner);
    }
  }
}

TEST(Ledger, ThreadsThatGrowTheTableTogetherLoseNothing) {
  constexpr size_t kEach = 50000;
  Ledger ledger;
  on_each_thread([&](ThreadId thread) {
    for (size_t index = 0; index < kEach; ++index)
      ledger.insert(kBase + 256 * (index * kThreads + thread), 40, 48, {7, thread}, {});
  });
  size_t count = 0;
  ledger.for_each_live([&](const Block& block) {
    count += (block.address - kBase) / 256 % kThreads == block.allocated.thread % kThreads ? 1 : 0;
  });
  EXPECT_EQ(count, kEach * kThreads);
}

TEST(Ledger, TheLatestLifeOfAnAddressCountsWhateverItsSize) {
  Ledger ledger;
  SiteId life = 0;
  for (const size_t size : {40, 5000, 3, 1 << 30, 100, 0, 70000}) {
    ledger.insert(kBase, size, size, {++life, 1}, {});
    EXPECT_TRUE(ledger.release(kBase, {life, 2}).is_live());
    const Block block = ledger.release(kBase, {});
    EXPECT_TRUE(block.is_freed());
    EXPECT_EQ(block.size, size);
    EXPECT_EQ(block.freed.site, life);
  }
}

TEST(Ledger, FindsTheBlockAroundAnAddressWithoutTouchingIt) {
  constexpr size_t kDeviceMemory = size_t{80} << 30;
  Ledger ledger;
  ledger.insert(kBase, kDeviceMemory, kDeviceMemory, {1, 1}, {});
  EXPECT_EQ(ledger.containing(kBase + kDeviceMemory - 1).address, kBase);
  EXPECT_FALSE(ledger.containing(kBase + kDeviceMemory).is_known());
  ledger.release(kBase, {2, 1});
  EXPECT_TRUE(ledger.containing(kBase + 12345).is_freed());
}

TEST(Ledger, WildAddressesAreUnknown) {
  Ledger ledger;
  ledger.insert(kBase, 40, 48, {1, 1}, {});
  for (const uintptr_t address : {uintptr_t{1}, kBase + 1, kBase | uintptr_t{1} << 60, UINTPTR_MAX}) {
    EXPECT_FALSE(ledger.release(address, {}).is_known());
  }
  EXPECT_FALSE(ledger.containing(UINTPTR_MAX).is_known());
  EXPECT_FALSE(ledger.insert(uintptr_t{1} << 48, 40, 48, {}, {}));
}

}  // namespace
}  // namespace whofreed
