#pragma once

#include "shim/leaks/address_space.h"
#include "shim/leaks/block_index.h"
#include "shim/leaks/mpi_handles.h"

namespace whofreed::leaks {

// Marks the blocks that words point into, and then those that these blocks do.
class Marker {
 public:
  Marker(AddressSpace& space, const BlockIndex& blocks, UnfreedHandles& handles)
      : space_(space), blocks_(blocks), handles_(handles) {}

  // `address` is where the words are in memory, or 0.
  void scan(Words words, uintptr_t address = 0);

  // After the roots have been scanned.
  void follow_pointers();

  // Last. Makes each block that is still unseen Lost or LostByOther. One block of a cycle is Lost.
  void sort_out_lost_blocks();

  // False if there was no memory.
  [[nodiscard]] bool is_whole() const { return !pending_.has_dropped(); }

 private:
  void notice(uintptr_t address);
  void scan_block(const IndexedBlock& block);

  AddressSpace& space_;
  const BlockIndex& blocks_;
  UnfreedHandles& handles_;
  PageVector<IndexedBlock*> pending_;
  const IndexedBlock* lost_ = nullptr;  // whose pointers are being followed; null for the roots'
  Area last_area_{};
};

}  // namespace whofreed::leaks
