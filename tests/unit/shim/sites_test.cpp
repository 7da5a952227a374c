#include "shim/stacks/sites.h"

#include <gtest/gtest.h>

#include <memory>
#include <set>
#include <vector>

namespace whofreed {
namespace {

constexpr Function kTake{"take"};
constexpr Function kGive{"give"};

class SitesTest : public testing::Test {
 protected:
  SiteId add(const Function& function, const std::vector<uint64_t>& stack) {
    std::vector<trace::Frame> frames;
    frames.reserve(stack.size());
    for (const uint64_t bits : stack) frames.push_back({bits});
    return table_->add(function, frames);
  }

  std::vector<uint64_t> stack_of(SiteId id) {
    std::array<trace::Frame, kMaxDepth> buffer;
    std::vector<uint64_t> stack;
    for (const trace::Frame frame : table_->frames(id, buffer)) stack.push_back(frame.bits);
    return stack;
  }

  std::unique_ptr<SiteTable> table_ = std::make_unique<SiteTable>();
};

TEST_F(SitesTest, GivesBackStacksOfEveryDepth) {
  std::vector<uint64_t> stack;
  while (stack.size() < kMaxDepth) {
    stack.push_back(0x401000 + stack.size() % 5);
    const SiteId id = add(kTake, stack);
    EXPECT_EQ(stack_of(id), stack);
    EXPECT_EQ(add(kTake, stack), id);
    EXPECT_EQ(table_->function(add(kGive, stack)), &kGive);
  }
}

// Recursion makes stacks that differ only in the order of a few frames.
TEST_F(SitesTest, TellsApartEveryPathThroughATree) {
  constexpr uint64_t kLevels = 18;
  std::set<SiteId> ids;
  for (uint64_t path = 0; path < 1U << kLevels; ++path) {
    std::vector<uint64_t> stack(kLevels);
    for (uint64_t level = 0; level < kLevels; ++level) stack[level] = 0x401000 + 16 * (path >> level & 1);
    const SiteId id = add(kTake, stack);
    ASSERT_TRUE(ids.insert(id).second);
    ASSERT_EQ(stack_of(id), stack);
  }
}

TEST_F(SitesTest, TellsApartModulesLoadedAtOneAddress) {
  EXPECT_NE(add(kTake, {trace::Frame::of(1, 0x1000).bits}), add(kTake, {trace::Frame::of(2, 0x1000).bits}));
}

}  // namespace
}  // namespace whofreed
