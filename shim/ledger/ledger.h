#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

#include "shim/base/usually.h"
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
  static constexpr size_t kCommonSpanLimit = 512;

  // `span` is at least `size`: no other live block starts within it. Replaces what was known about `address`.
  // False if there is no memory for the table or the address has more than 48 bits.
  bool insert(uintptr_t address, size_t size, size_t span, Actor actor, Label label);

  // Gives the block as it was before. If that is live, this call is the one that freed it.
  Block release(uintptr_t address, Actor actor);

  // Makes the ledger hold `block` as it is, live or freed. Its span is its size unless given.
  bool put(const Block& block, size_t span = 0);

  [[nodiscard]] Block find(uintptr_t address) const;

  // The fast forms of insert and release, for spans from 32 bytes up to kCommonSpanLimit. They come in two
  // steps, so that the slot can be on its way from memory while the caller walks its stack.
  class CommonSlot {
   public:
    explicit operator bool() const { return slot_ != nullptr; }

    void insert(size_t size, Actor actor, Label label) const {
      fill(*slot_, shape(kCommonTier), address_, size, actor, Slot::live_status(address_, label));
    }

    // Whether the block is live, has this label and has no flag.
    [[nodiscard]] bool is_plain(Label label) const {
      return slot_->status.load(std::memory_order_acquire) == Slot::live_status(address_, label);
    }

    // Frees the block if it is plain.
    [[nodiscard]] bool release(Label label, Actor actor, bool alone) const {
      if (!is_plain(label)) [[unlikely]] {
        return false;
      }
      return usually(Place{slot_, Slot::live_status(address_, label)}.release(actor, alone));
    }
    // These three for a block that was plain.
    [[nodiscard]] size_t size() const {
      return slot_->origin.load(std::memory_order_relaxed) & Slot::kHeadMask;
    }
    [[nodiscard]] Actor allocated() const {
      return Slot::actor_in(slot_->origin.load(std::memory_order_relaxed));
    }

    [[nodiscard]] Block as_it_was(Label label) const {
      return slot_->read(Slot::live_status(address_, label), address_, true);
    }

   private:
    friend Ledger;
    [[gnu::always_inline]] CommonSlot(Slot* slot, uintptr_t address) : slot_(slot), address_(address) {
      if (slot != nullptr) __builtin_prefetch(slot, 1);
    }

    Slot* slot_;
    uintptr_t address_;
  };

  // False if only the general forms will do.
  [[nodiscard, gnu::always_inline]] CommonSlot common_slot(uintptr_t address) const {
    const uint32_t lower_tiers = tiers_in_use_.load(std::memory_order_relaxed) & ((1U << kCommonTier) - 1);
    if ((lower_tiers | address / kAddressLimit) != 0) [[unlikely]] {
      return {nullptr, address};
    }
    return {tiers_[kCommonTier].find(shape(kCommonTier), address >> granule_bits(kCommonTier)), address};
  }

  // A block's slot and its status at one moment, for callers that do several things with one look-up.
  struct Place {
    Slot* slot = nullptr;  // null for an unknown address
    uint64_t status = 0;
    size_t tier = 0;

    [[nodiscard]] Block::State state() const { return Slot::state_in(status); }
    [[nodiscard]] bool has(BlockFlag flag) const { return (status >> Slot::kFlagsShift & flag) != 0; }
    [[nodiscard, gnu::always_inline]] Block block(uintptr_t address) const {
      return slot != nullptr ? slot->read(status, address, shape(tier).is_small()) : Block{};
    }

    // Whether the slot still has this status, for a block at `address`. Its size may be another.
    [[nodiscard, gnu::always_inline]] bool is_unchanged(uintptr_t address) const {
      return slot->status.load(std::memory_order_acquire) == status &&
             (shape(tier).is_small() || slot->address.load(std::memory_order_relaxed) == address);
    }

    // False if the block has changed since. A thread that is `alone` has no race to decide.
    [[nodiscard]] bool release(Actor actor, bool alone) const {
      uint64_t live = status;
      if (!alone) return slot->status.compare_exchange_strong(live, Slot::freed_status(live, actor));
      slot->status.store(Slot::freed_status(live, actor), std::memory_order_relaxed);
      return true;
    }
  };

  // The lowest tier that knows an address has the newest word on it: see make_slot.
  [[nodiscard, gnu::always_inline]] Place locate(uintptr_t address) const {
    uint32_t left = address < kAddressLimit ? tiers_in_use_.load(std::memory_order_acquire) : 0;
    if (left == 1U << kCommonTier) return locate_in(kCommonTier, address);
    for (; left != 0; left &= left - 1) {
      if (const Place place = locate_in(std::countr_zero(left), address); place.slot != nullptr) return place;
    }
    return {};
  }

  // Copies the freed block at `place` to `earlier`, and puts a new one in its slot. False, with nothing done,
  // if only `put` and `insert` will do.
  [[gnu::always_inline]] static bool renew(Place place, Ledger& earlier, uintptr_t address, size_t size,
                                           Actor actor, Label label) {
    if (!shape(place.tier).is_small() || tier_for(address, size) != place.tier) return false;
    const Place copy = earlier.locate(address);
    if (copy.slot == nullptr || copy.tier != place.tier) return false;
    copy.slot->origin.store(place.slot->origin.load(std::memory_order_relaxed), std::memory_order_relaxed);
    copy.slot->status.store(place.status, std::memory_order_release);
    fill(*place.slot, shape(kCommonTier), address, size, actor, Slot::live_status(address, label));
    return true;
  }

  // The live block with a byte at `address`, else the nearest freed one that had.
  [[nodiscard]] Block containing(uintptr_t address) const;

  void erase(uintptr_t address);
  // Leaves a live block alone, even one that has just come.
  void forget_freed(uintptr_t address);

  // Gives the block as it was before.
  Block set_flag(uintptr_t address, BlockFlag flag, bool on = true);

  // Live and freed blocks with a byte, or their start, in [from, to), in no order. The cost grows with the
  // range.
  template <typename Visit>
  void for_each_overlapping(uintptr_t from, uintptr_t to, Visit visit) const {
    to = std::min(to, kAddressLimit);
    if (from >= to) return;
    for_each_tier([&](size_t tier) {
      const int bits = granule_bits(tier);
      const uintptr_t reach = std::min(from, longest_in(tier));
      scan(tier, (from - reach) >> bits, ((to - 1) >> bits) + 1, [&](const Block& block) {
        if (block.address < to && (block.address >= from || block.end() > from)) visit(block);
      });
    });
  }

  // In no order. Blocks that come or go meanwhile may be missed.
  template <typename Visit>
  void for_each(Visit visit) const {
    for_each_tier([&](size_t tier) {
      tiers_[tier].for_each_leaf(
          [&](uintptr_t first) { scan(tier, first, first + Tier::kLeafSlots, visit); });
    });
  }

  template <typename Visit>
  void for_each_live(Visit visit) const {
    for_each([&](const Block& block) {
      if (block.is_live()) visit(block);
    });
  }

 private:
  friend class LegendWriter;

  static constexpr uintptr_t kAddressLimit = uintptr_t{1} << Tier::kAddressBits;
  // The first two tiers take blocks shorter than 32 bytes by their alignment, since an address aligned to the
  // granule also has a slot to itself.
  static constexpr size_t kTiers = 13;
  static constexpr size_t kCommonTier = 2;

  // Granules of 1, 8 and 32 bytes, and from there each 16 times the one before.
  static constexpr int granule_bits(size_t tier) {
    return static_cast<int>(tier < kCommonTier ? 3 * tier : 4 * tier - 3);
  }
  static constexpr Tier::Shape shape(size_t tier) { return {granule_bits(tier)}; }

  static constexpr size_t tier_for(uintptr_t address, size_t span) {
    if (span < 32) return address % 8 == 0 ? 1 : 0;
    return std::min(kCommonTier + (std::bit_width(span) - 6) / 4, kTiers - 1);
  }

  static constexpr uintptr_t longest_in(size_t tier) {
    return uintptr_t{1} << (tier < kCommonTier ? granule_bits(kCommonTier) : granule_bits(tier) + 4);
  }

  static void fill(Slot& slot, Tier::Shape shape, uintptr_t address, size_t size, Actor allocated,
                   uint64_t status) {
    if (!shape.is_small()) {
      slot.address.store(address, std::memory_order_relaxed);
      slot.size.store(size, std::memory_order_relaxed);
    }
    slot.origin.store(Slot::payload(allocated) | (shape.is_small() ? size : 0), std::memory_order_relaxed);
    slot.status.store(status, std::memory_order_release);
  }

  static uintptr_t start_of(const Slot& slot, uint64_t status, Tier::Shape shape, uintptr_t index) {
    return shape.is_small() ? index << shape.granule_bits | Slot::low_address_in(status)
                            : slot.address.load(std::memory_order_relaxed);
  }

  [[nodiscard, gnu::always_inline]] Place locate_in(size_t tier, uintptr_t address) const {
    const uintptr_t index = address >> granule_bits(tier);
    Slot* slot = tiers_[tier].find(shape(tier), index);
    const uint64_t status = slot != nullptr ? slot->status.load(std::memory_order_acquire) : 0;
    if (status == 0 || start_of(*slot, status, shape(tier), index) != address) return {};
    return {slot, status, tier};
  }

  Slot* make_slot(size_t tier, uintptr_t address);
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
  std::array<Tier, kTiers> tiers_{};
};

}  // namespace whofreed
