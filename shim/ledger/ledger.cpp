#include "shim/ledger/ledger.h"

namespace whofreed {

Block Ledger::find(uintptr_t address) const { return locate(address).block(address); }

// NOLINTNEXTLINE(readability-make-member-function-const): it changes a slot
Block Ledger::release(uintptr_t address, Actor actor) {
  for (;;) {
    // Nothing else in the slot changes until the block has gone back to its allocator.
    const Place place = locate(address);
    if (place.state() != Block::State::Live || place.release(actor, false)) return place.block(address);
  }
}

[[gnu::always_inline]] inline Slot* Ledger::make_slot(size_t tier, uintptr_t address) {
  if (address >= kAddressLimit) return nullptr;
  const uintptr_t index = address >> granule_bits(tier);
  const uint32_t in_use = tiers_in_use_.load(std::memory_order_acquire);
  Slot* slot = tiers_[tier].find(shape(tier), index);
  if (slot == nullptr) [[unlikely]] {
    tiers_in_use_.fetch_or(1U << tier);
    slot = tiers_[tier].make(shape(tier), index);
    if (slot == nullptr) erase(address);
  }
  // An earlier block at this address in a lower tier would hide the new one.
  for (uint32_t lower = in_use & ((1U << tier) - 1); lower != 0; lower &= lower - 1)
    erase_in(std::countr_zero(lower), address);
  return slot;
}

bool Ledger::insert(uintptr_t address, size_t size, size_t span, Actor actor, Label label) {
  const size_t tier = tier_for(address, span);
  Slot* slot = make_slot(tier, address);
  if (slot != nullptr) fill(*slot, shape(tier), address, size, actor, Slot::live_status(address, label));
  return slot != nullptr;
}

bool Ledger::put(const Block& block, size_t span) {
  const size_t tier = tier_for(block.address, std::max(span, block.size));
  const uint64_t live = Slot::live_status(block.address, block.label) | uint64_t{block.flags}
                                                                            << Slot::kFlagsShift;
  Slot* slot = make_slot(tier, block.address);
  if (slot != nullptr)
    fill(*slot, shape(tier), block.address, block.size, block.allocated,
         block.is_live() ? live : Slot::freed_status(live, block.freed));
  return slot != nullptr;
}

void Ledger::erase_in(size_t tier, uintptr_t address) {
  // Conditional, since the slot of a freed block may go to a neighbour at any moment.
  if (Place place = locate_in(tier, address); place.slot != nullptr)
    place.slot->status.compare_exchange_strong(place.status, 0);
}

void Ledger::erase(uintptr_t address) {
  if (address < kAddressLimit) for_each_tier([&](size_t tier) { erase_in(tier, address); });
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes a slot
void Ledger::forget_freed(uintptr_t address) {
  if (Place place = locate(address); place.state() == Block::State::Freed)
    place.slot->status.compare_exchange_strong(place.status, 0);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes a slot
Block Ledger::set_flag(uintptr_t address, BlockFlag flag, bool on) {
  const uint64_t bit = uint64_t{flag} << Slot::kFlagsShift;
  for (;;) {
    Place place = locate(address);
    const Block block = place.block(address);
    const uint64_t wanted = on ? place.status | bit : place.status & ~bit;
    if (place.slot == nullptr || place.slot->status.compare_exchange_strong(place.status, wanted))
      return block;
  }
}

Block Ledger::containing(uintptr_t address) const {
  Block best = find(address);
  if (best.is_live()) return best;
  for_each_overlapping(address, address + 1, [&](const Block& block) {
    if (!best.is_live() && (block.is_live() || block.address > best.address)) best = block;
  });
  return best;
}

}  // namespace whofreed
