#include "shim/heap/quarantine.h"

#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <vector>

namespace whofreed {
namespace {

constexpr size_t kCap = size_t{32} << 20;

// Its blocks are only numbers, and are never read.
struct Holder {
  Holder() { quarantine.prepare(); }

  void free(size_t count, size_t length) {
    for (size_t index = 0; index < count; ++index) {
      quarantine.admit(++last, length, Source::Next, Quarantine::Entry::kNothing,
                       [&](const Quarantine::Entry& entry) { evicted.push_back(entry.address()); });
    }
  }

  Quarantine quarantine;
  uintptr_t last = 0;
  std::vector<uintptr_t> evicted;
};

class QuarantineTest : public testing::Test {
  void SetUp() override { Quarantine::set_cap(kCap); }
};

TEST_F(QuarantineTest, Keeps4096SmallBlocksAndLetsTheOldestGo) {
  Holder holder;
  holder.free(4098, 1024);
  EXPECT_THAT(holder.evicted, testing::ElementsAre(1, 2));
}

TEST_F(QuarantineTest, ALargerCapKeepsMoreSmallBlocks) {
  Quarantine::set_cap(8 * kCap);
  Holder holder;
  holder.free(8 * 4096, 64);
  EXPECT_THAT(holder.evicted, testing::IsEmpty());
}

TEST_F(QuarantineTest, LargeBlocksDoNotPushOutSmallOnes) {
  Holder holder;
  holder.free(4000, 64);
  holder.free(100, 1 << 20);
  ASSERT_FALSE(holder.evicted.empty());
  EXPECT_EQ(*std::min_element(holder.evicted.begin(), holder.evicted.end()), 4001U);
}

TEST_F(QuarantineTest, KeepsTwoMebibytesOfLongBlocksOrElseEight) {
  Holder holder;
  holder.free(1000, 4096);
  EXPECT_EQ(holder.quarantine.held_bytes(), 2U << 20);
  holder.free(20, 1 << 20);
  EXPECT_EQ(holder.quarantine.held_bytes(), 8U << 20);
}

TEST_F(QuarantineTest, BusyThreadsShareTheCap) {
  std::vector<Holder> holders(16);
  for (int round = 0; round < 20; ++round) {
    for (Holder& holder : holders) holder.free(5000, 1000);
    size_t total = 0;
    for (const Holder& holder : holders) total += holder.quarantine.held_bytes();
    ASSERT_LE(total, kCap);
  }
  for (const Holder& holder : holders) EXPECT_GT(holder.quarantine.held_bytes(), kCap / holders.size() / 2);
  EXPECT_TRUE(Quarantine::is_crowded());
  for (Holder& holder : holders) holder.quarantine.empty([](const Quarantine::Entry&) {});
  EXPECT_FALSE(Quarantine::is_crowded());
}

// As a snapshot reads it while its thread writes the next one there.
TEST(QuarantineEntry, CanBeCheckedWhenTorn) {
  using Entry = Quarantine::Entry;
  using Words = std::array<uint64_t, sizeof(Entry) / sizeof(uint64_t)>;
  alignas(kPiece) const std::array<char, Quarantine::kSmallLength> block{1, 2, 3};
  const uintptr_t address = address_of(block.data());
  for (size_t length = kFixedLengths.size() * kPiece; length <= block.size(); length += kPiece) {
    auto torn = std::bit_cast<Words>(Entry(address, length, Source::Mimalloc, Entry::kWhole));
    torn[0] = std::bit_cast<Words>(Entry(address, 32))[0];
    EXPECT_TRUE(std::bit_cast<Entry>(torn).is_unchanged()) << length;
  }
}

TEST_F(QuarantineTest, ACapOfZeroTakesNothing) {
  Quarantine::set_cap(0);
  EXPECT_FALSE(Holder().quarantine.takes(0));
}

TEST_F(QuarantineTest, ReadsLongBlocksWholeOnlyWhileThatIsAffordable) {
  Holder holder;
  int whole = 0;
  while (holder.quarantine.coverage_for(1 << 20) == Quarantine::Entry::kWhole) ++whole;
  EXPECT_EQ(whole, 16);
  EXPECT_EQ(holder.quarantine.coverage_for(1024), Quarantine::Entry::kWhole);
  holder.free(16384, 64);
  EXPECT_EQ(holder.quarantine.coverage_for(1 << 20), Quarantine::Entry::kWhole);
}

}  // namespace
}  // namespace whofreed
