// The ledger against a model that is too simple to be wrong.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "shim/ledger/ledger.h"

namespace whofreed {
namespace {

class Model {
 public:
  [[nodiscard]] bool has_room(uintptr_t address, size_t size) const {
    return std::none_of(blocks_.begin(), blocks_.end(), [&](const auto& entry) {
      const Block& other = entry.second;
      return other.is_live() && other.address < address + std::max<size_t>(size, 1) &&
             address < std::max(other.end(), other.address + 1);
    });
  }

  void insert(const Block& block) {
    blocks_[block.address] = block;
    disturbed_.erase(block.address);
    // The ledger may forget a freed block once its memory has been handed out again, or a short one once a
    // neighbour has started beside it.
    for (const auto& [address, other] : blocks_) {
      const size_t reach = std::max<size_t>(block.size, 1) + other.size;
      if (other.is_freed() && address < block.address + reach && block.address < address + reach)
        disturbed_.insert(address);
    }
  }

  [[nodiscard]] Block containing_live(uintptr_t address) const {
    for (const auto& [start, block] : blocks_) {
      if (block.is_live() && (start == address || (start < address && address < block.end()))) return block;
    }
    return {};
  }

  // Whether the ledger may give `answer` for `address`.
  [[nodiscard]] bool allows(uintptr_t address, const Block& answer) const {
    if (disturbed_.contains(address)) return !answer.is_live();
    const auto found = blocks_.find(address);
    return answer == (found != blocks_.end() ? found->second : Block{});
  }

  std::map<uintptr_t, Block>& blocks() { return blocks_; }

 private:
  std::map<uintptr_t, Block> blocks_;
  std::set<uintptr_t> disturbed_;
};

uint64_t below(uint64_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<uint64_t>(0, limit));
}

// Lengths and distances of every order of magnitude, so that blocks meet within tiers and across them.
uint64_t any_length(uint64_t bits) { return below(uint64_t{1} << below(bits + 1)); }

Actor any_actor() {
  return {static_cast<SiteId>(below(1U << kSiteIdBits)), static_cast<ThreadId>(below(1U << kThreadIdBits))};
}

class Trial {
 public:
  void step() {
    switch (below(8)) {
      case 0:
      case 1:
      case 2:
        return insert();
      case 3:
      case 4:
        return release();
      case 5:
        return flag();
      case 6:
        return erase();
      default:
        return compare_range();
    }
  }

  void compare_all() {
    std::map<uintptr_t, Block> listed;
    ledger_->for_each_live(
        [&](const Block& block) { RC_ASSERT(listed.emplace(block.address, block).second); });
    for (const auto& [address, block] : model_.blocks()) {
      RC_ASSERT(model_.allows(address, ledger_->find(address)));
      RC_ASSERT(listed.erase(address) == (block.is_live() ? 1U : 0U));
      for (const uintptr_t probe :
           {address - 1, address, address + block.size / 2, block.end() - 1, block.end()}) {
        const Block found = ledger_->containing(probe);
        RC_ASSERT((found.is_live() ? found : Block{}) == model_.containing_live(probe));
      }
    }
    RC_ASSERT(listed.empty());
  }

 private:
  uintptr_t any_address() {
    if (model_.blocks().empty() || below(3) == 0)
      return base_ + round_down(any_length(bits_), uintptr_t{1} << below(6));
    const Block& known =
        std::next(model_.blocks().begin(), static_cast<long>(below(model_.blocks().size())))->second;
    return below(4) == 0 ? known.end() : known.address;
  }

  void insert() {
    const Block block{.address = any_address(),
                      .size = any_length(bits_),
                      .state = Block::State::Live,
                      .label = {static_cast<uint8_t>(below(256)), static_cast<uint8_t>(below(256)),
                                static_cast<uint32_t>(below(UINT32_MAX))},
                      .allocated = any_actor()};
    if (!model_.has_room(block.address, block.size)) return;
    RC_ASSERT(ledger_->insert(block.address, block.size, block.size, block.allocated, block.label));
    model_.insert(block);
  }

  void release() {
    const uintptr_t address = any_address();
    const Actor actor = any_actor();
    const Block before = ledger_->release(address, actor);
    RC_ASSERT(model_.allows(address, before));
    if (!before.is_live()) return;
    Block& block = model_.blocks().at(address);
    block.state = Block::State::Freed;
    block.label = {};
    block.freed = actor;
  }

  void flag() {
    const uintptr_t address = any_address();
    const auto flag = static_cast<BlockFlag>(1U << below(3));
    const bool on = below(2) == 0;
    RC_ASSERT(model_.allows(address, ledger_->set_flag(address, flag, on)));
    if (const auto found = model_.blocks().find(address); found != model_.blocks().end()) {
      found->second.flags = on ? found->second.flags | flag : found->second.flags & ~flag;
    }
  }

  void erase() {
    const uintptr_t address = any_address();
    ledger_->erase(address);
    model_.blocks().erase(address);
    RC_ASSERT(!ledger_->find(address).is_known());
  }

  void compare_range() {
    const uintptr_t from = any_address();
    const uintptr_t to = from + 1 + any_length(16);
    std::set<uintptr_t> found;
    std::set<uintptr_t> expected;
    ledger_->for_each_overlapping(from, to, [&](const Block& block) {
      if (block.is_live()) found.insert(block.address);
    });
    for (const auto& [address, block] : model_.blocks()) {
      if (block.is_live() && address < to && (address >= from || block.end() > from))
        expected.insert(address);
    }
    RC_ASSERT(found == expected);
  }

  std::unique_ptr<Ledger> ledger_ = std::make_unique<Ledger>();
  Model model_;
  uint64_t bits_ = 6 + any_length(5);
  uintptr_t base_ = kPageSize + (below(uint64_t{1} << 35) << 12);
};

TEST(LedgerProperty, AgreesWithTheModel) {
  rc::detail::TestParams parameters;
  parameters.seed = 20270102;
  parameters.maxSuccess = 300;
  parameters.disableShrinking = true;  // a ledger's tables are never unmapped, and shrinking makes thousands
  const auto result = rc::detail::checkTestable(
      [] {
        Trial trial;
        for (int count = 0; count < 300; ++count) trial.step();
        trial.compare_all();
      },
      rc::detail::TestMetadata{}, parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace
}  // namespace whofreed
