#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

#include "shim/ledger/block.h"
#include "shim/ledger/tier.h"

namespace whofreed {

// The blocks of one allocator, by address. It never touches the blocks themselves. Lock-free, and valid when
// zeroed.
//
// Each block is in the tier whose granule suits its length. That keeps the table a fraction of the memory
// that it describes, and leaves only a few slots in each tier where a block that contains some address can
// start. A freed block stays until another takes its slot.
class Ledger {
 public:
  // `span` is at least `size`: no other live block starts within it. Replaces what was known about `address`.
  // False if there is no memory for the table or the address has more than 48 bits.
  [[gnu::always_inline]] bool insert(uintptr_t address, size_t size, size_t span, Actor actor, Label label) {
    const size_t tier = tier_for(address, span);
    if (tier == kCommonTier && is_common_tier_first(address)) [[likely]] {
      if (Slot* slot = tiers_[kCommonTier].find(shape(kCommonTier), address >> kGranuleBits[kCommonTier]))
          [[likely]] {
        fill(*slot, shape(kCommonTier), address, size, actor, label);
        return true;
      }
    }
    return insert_slow(tier, address, size, actor, label);
  }

  // Gives the block as it was before. If that is live, this call is the one that freed it.
  [[gnu::always_inline]] Block release(uintptr_t address, Actor actor) {
    Place place = locate(address);
    while (Slot::state_in(place.status) == Block::State::Live) {
      const Block block = place.slot->read(place.status, address, place.is_small);
      if (place.slot->status.compare_exchange_strong(place.status, Slot::freed_status(place.status, actor)))
          [[likely]] {
        return block;
      }
      place = locate_slow(address);
    }
    return place.block(address);
  }

  [[nodiscard, gnu::always_inline]] Block find(uintptr_t address) const {
    return locate(address).block(address);
  }

  // The live block with a byte at `address`, else the nearest freed one that had.
  [[nodiscard]] Block containing(uintptr_t address) const;

  void erase(uintptr_t address);

  // Gives the block as it was before.
  Block set_flag(uintptr_t address, BlockFlag flag, bool on = true);

  // Live and freed blocks with a byte, or their start, in [from, to), in no order. The cost grows with the
  // range.
  template <typename Visit>
  void for_each_overlapping(uintptr_t from, uintptr_t to, Visit visit) const {
    to = std::min(to, kAddressLimit);
    if (from >= to) return;
    for_each_tier([&](size_t tier) {
      const int bits = kGranuleBits[tier];
      const uintptr_t reach = std::min(from, longest_in(tier));
      scan(tier, (from - reach) >> bits, ((to - 1) >> bits) + 1, [&](const Block& block) {
        if (block.address < to && (block.address >= from || block.end() > from)) visit(block);
      });
    });
  }

  // In no order. Blocks that come or go meanwhile may be missed.
  template <typename Visit>
  void for_each_live(Visit visit) const {
    for_each_tier([&](size_t tier) {
      tiers_[tier].for_each_leaf([&](uintptr_t first) {
        scan(tier, first, first + Tier::kLeafSlots, [&](const Block& block) {
          if (block.is_live()) visit(block);
        });
      });
    });
  }

 private:
  static constexpr uintptr_t kAddressLimit = uintptr_t{1} << Tier::kAddressBits;
  // The first two tiers take blocks shorter than 32 bytes by their alignment, since an address aligned to the
  // granule also has a slot to itself.
  static constexpr std::array kGranuleBits{0, 3, 5, 9, 13, 17, 21, 25, 29, 33, 37, 41, 45};
  static constexpr size_t kCommonTier = 2;

  struct Place {
    Slot* slot = nullptr;
    uint64_t status = 0;
    bool is_small = false;

    [[nodiscard]] Block block(uintptr_t address) const {
      return slot != nullptr ? slot->read(status, address, is_small) : Block{};
    }
  };

  static constexpr Tier::Shape shape(size_t tier) { return {kGranuleBits[tier]}; }

  static constexpr size_t tier_for(uintptr_t address, size_t span) {
    if (span < 32) return address % 8 == 0 ? 1 : 0;
    return std::min(kCommonTier + (std::bit_width(span) - 6) / 4, kGranuleBits.size() - 1);
  }

  static constexpr uintptr_t longest_in(size_t tier) {
    return uintptr_t{1} << (tier < kCommonTier ? kGranuleBits[kCommonTier] : kGranuleBits[tier] + 4);
  }

  static void fill(Slot& slot, Tier::Shape shape, uintptr_t address, size_t size, Actor actor, Label label) {
    if (!shape.is_small()) {
      slot.address.store(address, std::memory_order_relaxed);
      slot.size.store(size, std::memory_order_relaxed);
    }
    slot.origin.store(Slot::payload(actor) | (shape.is_small() ? size : 0), std::memory_order_relaxed);
    slot.status.store(Slot::live_status(address, label), std::memory_order_release);
  }

  static uintptr_t start_of(const Slot& slot, uint64_t status, Tier::Shape shape, uintptr_t index) {
    return shape.is_small() ? index << shape.granule_bits | Slot::low_address_in(status)
                            : slot.address.load(std::memory_order_relaxed);
  }

  [[nodiscard]] bool is_common_tier_first(uintptr_t address) const {
    return ((tiers_in_use_.load(std::memory_order_relaxed) & ((1U << kCommonTier) - 1)) |
            address / kAddressLimit) == 0;
  }

  [[nodiscard, gnu::always_inline]] Place locate_in(size_t tier, uintptr_t address) const {
    const uintptr_t index = address >> kGranuleBits[tier];
    Slot* slot = tiers_[tier].find(shape(tier), index);
    const uint64_t status = slot != nullptr ? slot->status.load(std::memory_order_acquire) : 0;
    if (status == 0 || start_of(*slot, status, shape(tier), index) != address) return {};
    return {slot, status, shape(tier).is_small()};
  }

  // The lowest tier that knows an address has the newest word on it: see insert_slow.
  [[nodiscard, gnu::always_inline]] Place locate(uintptr_t address) const {
    if (is_common_tier_first(address)) [[likely]] {
      if (const Place place = locate_in(kCommonTier, address); place.slot != nullptr) [[likely]] {
        return place;
      }
    }
    return locate_slow(address);
  }

  [[nodiscard]] Place locate_slow(uintptr_t address) const;
  bool insert_slow(size_t tier, uintptr_t address, size_t size, Actor actor, Label label);
  void erase_in(size_t tier, uintptr_t address);

  template <typename Visit>
  void for_each_tier(Visit visit) const {
    for (uint32_t left = tiers_in_use_.load(std::memory_order_acquire); left != 0; left &= left - 1) {
      visit(static_cast<size_t>(std::countr_zero(left)));
    }
  }

  template <typename Visit>
  void scan(size_t tier, uintptr_t index, uintptr_t end, Visit visit) const {
    while (index < end) {
      const uintptr_t leaf_end = std::min(end, round_up(index + 1, Tier::kLeafSlots));
      Slot* leaf = tiers_[tier].find(shape(tier), round_down(index, Tier::kLeafSlots));
      for (; leaf != nullptr && index < leaf_end; ++index) {
        const Slot& slot = *Tier::slot_in(shape(tier), leaf, index);
        const uint64_t status = slot.status.load(std::memory_order_acquire);
        if (status != 0)
          visit(slot.read(status, start_of(slot, status, shape(tier), index), shape(tier).is_small()));
      }
      index = leaf_end;
    }
  }

  std::atomic<uint32_t> tiers_in_use_{};
  std::array<Tier, kGranuleBits.size()> tiers_{};
};

}  // namespace whofreed
