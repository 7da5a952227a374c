#include "shim/leaks/marker.h"

namespace whofreed::leaks {

void Marker::scan(Words words, uintptr_t address) {
  // Lock-free lists and interpreters keep tags in a pointer's upper bits.
  constexpr uintptr_t kAddressMask = (uintptr_t{1} << kUserAddressBits) - 1;
  const BlockIndex& blocks = blocks_;
  for (const uintptr_t word : words) {
    if (blocks.is_near_blocks(word & kAddressMask)) [[unlikely]] {
      notice(word & kAddressMask);
    }
  }
  if (lost_ == nullptr && handles_.any()) handles_.notice_in(words, address);
}

[[gnu::noinline]] void Marker::notice(uintptr_t address) {
  IndexedBlock* block = blocks_.find(address);
  if (block == nullptr) return;
  if (block->mark == Mark::Unseen) {
    block->mark = lost_ == nullptr ? Mark::Reached : Mark::LostByOther;
    __builtin_prefetch(pointer_to(block->address));
    pending_.push_back(block);
  } else if (block->mark == Mark::Lost && block != lost_) {
    block->mark = Mark::LostByOther;
  }
}

void Marker::scan_block(const IndexedBlock& block) {
  const AddressRange range = block.range();
  if (!last_area_.contains(range.start)) last_area_ = space_.area_at(range.start);
  if (block.size <= BlockIndex::kLongestShort && last_area_.is_plain() && range.end <= last_area_.end)
    return scan(words_in(range), range.start);
  space_.read(range, [&](Words words, uintptr_t address) { scan(words, address); });
}

void Marker::follow_pointers() {
  while (!pending_.empty()) scan_block(*pending_.pop_back());
}

void Marker::sort_out_lost_blocks() {
  blocks_.for_each([&](IndexedBlock& block) {
    if (block.mark != Mark::Unseen) return;
    block.mark = Mark::Lost;
    lost_ = &block;
    scan_block(block);
    follow_pointers();
  });
}

}  // namespace whofreed::leaks
