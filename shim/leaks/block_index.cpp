#include "shim/leaks/block_index.h"

#include "shim/heap/heap.h"

namespace whofreed::leaks {

void BlockIndex::fill() {
  has_guards_ = backend.pads();
  heap.ledger.for_each_live([&](const Block& block) { add({block.address, block.size, Mark::Unseen}); });
  for (const Workspace* workspace = first_workspace(); workspace != nullptr; workspace = workspace->next) {
    workspace->quarantine.for_each([&](const Quarantine::Entry& entry) {
      if (entry.source() != Source::Next) return;
      // Its thread may have stopped halfway through a change to the quarantine.
      if (const Block block = heap.ledger.find(entry.address());
          block.is_freed() && workspace->call == nullptr)
        add({block.address, block.size, Mark::Freed});
    });
  }
  std::sort(long_.begin(), long_.end(), [](auto& one, auto& other) { return one.address < other.address; });
  is_whole_ &=
      !short_.has_dropped() && !long_.has_dropped() && !runs_.has_dropped() && short_.size() <= UINT32_MAX;
}

// A pointer just past the end keeps a block too, unless the next one can start there.
inline uintptr_t BlockIndex::last_address_of(const IndexedBlock& block) const {
  return block.address + block.size - (has_guards_ || block.size == 0 ? 0 : 1);
}

inline void BlockIndex::add(const IndexedBlock& block) {
  const uintptr_t last = last_address_of(block);
  if (last >> kUserAddressBits != 0) return (void)(is_whole_ = false);
  lowest_ = std::min(lowest_, block.address);
  for (size_t region = block.address >> kRegionBits; region <= last >> kRegionBits; ++region)
    regions_[region] = true;
  if (block.size > kLongestShort) return long_.push_back(block);
  uintptr_t page = block.address / kPageSize;
  if (page == open_page_ && short_.back().address < block.address) {
    ++runs_.back().count;
    ++page;
  }
  short_.push_back(block);
  for (; page <= last / kPageSize; ++page) start_run(page);
}

// With the last block.
void BlockIndex::start_run(uintptr_t page) {
  runs_.push_back(
      {static_cast<uint32_t>(short_.size() - 1), 1, static_cast<uint32_t>(last_run_by_page_.find(page))});
  is_whole_ &= !short_.has_dropped() && !runs_.has_dropped() && last_run_by_page_.store(page, runs_.size());
  open_page_ = is_whole_ ? page : 0;
}

inline IndexedBlock* BlockIndex::find_among(std::span<IndexedBlock> sorted, uintptr_t address) const {
  const auto after = std::partition_point(sorted.begin(), sorted.end(),
                                          [&](auto& block) { return block.address <= address; });
  return after != sorted.begin() && address <= last_address_of(after[-1]) ? &after[-1] : nullptr;
}

IndexedBlock* BlockIndex::find(uintptr_t address) const {
  for (uint64_t id = last_run_by_page_.find(address / kPageSize); id != 0; id = runs_[id - 1].previous) {
    const std::span blocks = blocks_of(runs_[id - 1]);
    // Most pages are full of equal blocks, and a good guess saves the cache misses of a search.
    const size_t guess = address % kPageSize * blocks.size() / kPageSize;
    const std::span likely = blocks.subspan(guess - std::min<size_t>(guess, 1));
    for (IndexedBlock& block : likely.first(std::min<size_t>(likely.size(), 3))) {
      if (address >= block.address && address <= last_address_of(block)) return &block;
    }
    if (IndexedBlock* block = find_among(blocks, address)) return block;
  }
  return find_among(long_blocks(), address);
}

}  // namespace whofreed::leaks
