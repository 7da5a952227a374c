#include "shim/ledger/ledger.h"

namespace whofreed {

Ledger::Place Ledger::locate_slow(uintptr_t address) const {
  if (address >= kAddressLimit) return {};
  for (uint32_t left = tiers_in_use_.load(std::memory_order_acquire); left != 0; left &= left - 1) {
    if (const Place place = locate_in(std::countr_zero(left), address); place.slot != nullptr) return place;
  }
  return {};
}

bool Ledger::insert_slow(size_t tier, uintptr_t address, size_t size, Actor actor, Label label) {
  if (address >= kAddressLimit) return false;
  const uintptr_t index = address >> kGranuleBits[tier];
  const uint32_t in_use = tiers_in_use_.load(std::memory_order_acquire);
  Slot* slot = tiers_[tier].find(shape(tier), index);
  if (slot == nullptr) {
    tiers_in_use_.fetch_or(1U << tier);
    slot = tiers_[tier].make(shape(tier), index);
  }
  if (slot == nullptr) {
    erase(address);
    return false;
  }
  // An earlier block at this address in a lower tier would hide the new one.
  for (uint32_t lower = in_use & ((1U << tier) - 1); lower != 0; lower &= lower - 1) {
    erase_in(std::countr_zero(lower), address);
  }
  fill(*slot, shape(tier), address, size, actor, label);
  return true;
}

void Ledger::erase_in(size_t tier, uintptr_t address) {
  // Conditional, since the slot of a freed block may go to a neighbour at any moment.
  if (Place place = locate_in(tier, address); place.slot != nullptr)
    place.slot->status.compare_exchange_strong(place.status, 0);
}

void Ledger::erase(uintptr_t address) {
  if (address < kAddressLimit) for_each_tier([&](size_t tier) { erase_in(tier, address); });
}

Block Ledger::set_flag(uintptr_t address, BlockFlag flag, bool on) {
  const uint64_t bit = uint64_t{flag} << Slot::kFlagsShift;
  for (;;) {
    Place place = locate_slow(address);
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
