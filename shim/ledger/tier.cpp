#include "shim/ledger/tier.h"

#include <algorithm>

namespace whofreed {
namespace {

// Of racing threads one sets the link, and the others use its table.
template <typename T>
T* table_behind(std::atomic<T*>& link, size_t bytes) {
  T* table = link.load(std::memory_order_acquire);
  if (table != nullptr) return table;
  auto* fresh = static_cast<T*>(map_pages(bytes));
  if (fresh == nullptr || link.compare_exchange_strong(table, fresh, std::memory_order_acq_rel)) return fresh;
  unmap_pages(fresh, bytes);
  return table;
}

}  // namespace

Slot* Tier::make(Shape shape, uintptr_t index) {
  const int root_bits = std::max(0, kAddressBits - shape.granule_bits - kLeafBits - kBranchBits);
  Link* root = table_behind(root_, sizeof(Link) << root_bits);
  if (root == nullptr) return nullptr;
  auto* branch =
      static_cast<Link*>(table_behind(root[index >> (kLeafBits + kBranchBits)], sizeof(Link) * kBranchLinks));
  if (branch == nullptr) return nullptr;

  Link& link = branch[index >> kLeafBits & (kBranchLinks - 1)];
  void* leaf = link.load(std::memory_order_acquire);
  if (leaf != nullptr) return slot_in(shape, leaf, index);
  const size_t leaf_bytes = kLeafSlots * shape.slot_bytes();
  void* fresh = permanent_memory(leaf_bytes + sizeof(LeafEntry));
  if (fresh == nullptr) return nullptr;
  if (!link.compare_exchange_strong(leaf, fresh, std::memory_order_acq_rel))
    return slot_in(shape, leaf, index);

  auto* entry = pointer_to<LeafEntry>(address_of(fresh) + leaf_bytes);
  *entry = {leaves_.load(std::memory_order_relaxed), round_down(index, kLeafSlots)};
  while (!leaves_.compare_exchange_weak(entry->next, entry, std::memory_order_acq_rel)) {
  }
  return slot_in(shape, fresh, index);
}

}  // namespace whofreed
