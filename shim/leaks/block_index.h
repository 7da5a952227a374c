// The heap's live blocks at one moment, with a mark for each, arranged for the question that a search asks of
// every word: which block does it point into?
#pragma once

#include <array>
#include <span>

#include "shim/base/address_range.h"
#include "shim/base/page_vector.h"
#include "shim/base/word_map.h"

namespace whofreed::leaks {

enum class Mark : uint8_t {
  Unseen,
  Reached,
  Lost,  // nothing points to it but blocks that are lost through it
  LostByOther,
  Freed,  // in quarantine: indexed only so that its memory is no root
};

struct IndexedBlock {
  uintptr_t address;
  size_t size : 56;
  Mark mark : 8;

  [[nodiscard]] AddressRange range() const { return {address, address + size}; }
};

class BlockIndex {
 public:
  static constexpr size_t kLongestShort = size_t{64} << 10;

  BlockIndex() = default;
  BlockIndex(const BlockIndex&) = delete;
  BlockIndex& operator=(const BlockIndex&) = delete;
  ~BlockIndex() { last_run_by_page_.clear(); }

  // Once, while the threads are still.
  void fill();
  // False if there was no memory for all.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  // A quick test that most words fail. `address` has no more than kUserAddressBits.
  [[nodiscard, gnu::always_inline]] bool is_near_blocks(uintptr_t address) const {
    return address >= lowest_ && regions_[address >> kRegionBits];
  }

  // Null if `address` keeps no block.
  [[nodiscard]] IndexedBlock* find(uintptr_t address) const;

  // In the order of their addresses.
  [[nodiscard]] std::span<IndexedBlock> long_blocks() const { return {long_.begin(), long_.size()}; }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (IndexedBlock& block : short_) visit(block);
    for (IndexedBlock& block : long_) visit(block);
  }

  // In no order.
  template <typename Visit>
  void for_each_short_on_page(uintptr_t address, Visit visit) const {
    for (uint64_t id = last_run_by_page_.find(address / kPageSize); id != 0; id = runs_[id - 1].previous) {
      for (const IndexedBlock& block : blocks_of(runs_[id - 1])) visit(block);
    }
  }

 private:
  static constexpr int kRegionBits = 32;

  // Short blocks that touch one page, in the order of their addresses. The ledger lists them nearly so, which
  // spares a sort.
  struct Run {
    uint32_t first;
    uint32_t count;
    uint32_t previous;  // of the same page. Runs are numbered from 1
  };

  [[nodiscard]] std::span<IndexedBlock> blocks_of(const Run& run) const {
    return {&short_[run.first], run.count};
  }
  [[nodiscard]] uintptr_t last_address_of(const IndexedBlock& block) const;
  [[nodiscard]] IndexedBlock* find_among(std::span<IndexedBlock> sorted, uintptr_t address) const;
  void add(const IndexedBlock& block);
  void start_run(uintptr_t page);

  PageVector<IndexedBlock> short_;
  PageVector<IndexedBlock> long_;
  PageVector<Run> runs_;
  WordMap last_run_by_page_;
  uintptr_t open_page_ = 0;  // of the last run
  uintptr_t lowest_ = UINTPTR_MAX;
  bool has_guards_ = false;
  bool is_whole_ = true;
  std::array<bool, size_t{1} << (kUserAddressBits - kRegionBits)> regions_{};
};

}  // namespace whofreed::leaks
