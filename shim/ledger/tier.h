#pragma once

#include <atomic>
#include <cstdint>

#include "shim/base/memory.h"
#include "shim/ledger/slot.h"

namespace whofreed {

// A sparse array with one slot for each granule of the address space. It holds blocks at least a granule
// long, so no two live ones start in the same granule. Lock-free, and valid when zeroed.
class Tier {
 public:
  static constexpr int kAddressBits = 48;
  static constexpr int kLeafBits = 9;
  static constexpr uintptr_t kLeafSlots = uintptr_t{1} << kLeafBits;

  // A tier's geometry is passed in, so that it is a constant wherever the tier is.
  struct Shape {
    int granule_bits;

    [[nodiscard]] constexpr bool is_small() const { return granule_bits <= 5; }
    [[nodiscard]] constexpr size_t slot_bytes() const {
      return is_small() ? Slot::kSmallBytes : Slot::kLargeBytes;
    }
  };

  // Null if nothing was ever stored nearby. `index` is an address shifted right by the granule's bits.
  [[nodiscard]] Slot* find(Shape shape, uintptr_t index) const {
    const Link* root = root_.load(std::memory_order_acquire);
    if (root == nullptr) [[unlikely]] {
      return nullptr;
    }
    const auto* branch =
        static_cast<Link*>(root[index >> (kLeafBits + kBranchBits)].load(std::memory_order_acquire));
    if (branch == nullptr) [[unlikely]] {
      return nullptr;
    }
    void* leaf = branch[index >> kLeafBits & (kBranchLinks - 1)].load(std::memory_order_acquire);
    if (leaf == nullptr) [[unlikely]] {
      return nullptr;
    }
    return slot_in(shape, leaf, index);
  }

  // Null if there is no memory.
  Slot* make(Shape shape, uintptr_t index);

  // Calls `visit(first_index)` for every run of kLeafSlots slots that exists.
  template <typename Visit>
  void for_each_leaf(Visit visit) const {
    for (const LeafEntry* entry = leaves_.load(std::memory_order_acquire); entry != nullptr;
         entry = entry->next) {
      visit(entry->first_index);
    }
  }

  static Slot* slot_in(Shape shape, void* leaf, uintptr_t index) {
    return pointer_to<Slot>(address_of(leaf) + index % kLeafSlots * shape.slot_bytes());
  }

 private:
  friend class LegendWriter;

  static constexpr int kBranchBits = 16;
  static constexpr uintptr_t kBranchLinks = uintptr_t{1} << kBranchBits;

  using Link = std::atomic<void*>;

  struct LeafEntry {
    const LeafEntry* next;
    uintptr_t first_index;
  };

  std::atomic<Link*> root_{};
  std::atomic<const LeafEntry*> leaves_{};
};

}  // namespace whofreed
