// The allocators of MPI and of GPU runtimes.
#pragma once

#include <atomic>

#include "shim/ledger/remarks.h"
#include "shim/tracking/allocator.h"

namespace whofreed {

// How far a runtime's ledger can be trusted to say what a buffer may cover.
enum class Bounds : uint8_t {
  None,   // its blocks are handles, or lie over another allocator's
  Loose,  // a buffer may go on into the next block
  Exact,
};

// Whether the memory of a freed block is known to be nobody's.
enum class Vacancy : uint8_t { Certain, Likely, Reused };

struct RuntimeAllocator : Allocator {
  // Handles may be neighbouring numbers whatever their sizes, so the ledger has them without.
  [[nodiscard]] Block with_size(Block block) const {
    if (has_handles) block.size = handle_sizes.find(block.address);
    return block;
  }
  Bounds bounds;
  bool is_on_device;
  bool can_leak;
  // Not all of a runtime's memory comes through watched functions. Null if a freed block says nothing.
  Vacancy (*vacancy)(RuntimeAllocator& allocator, const Block& freed, uintptr_t address);
  Remarks handle_sizes;
  std::atomic<bool> is_listed;
  RuntimeAllocator* next;
};

// Those that have had a block.
const std::atomic<RuntimeAllocator*>& runtime_allocator_list();
inline RuntimeAllocator* first_runtime_allocator() { return runtime_allocator_list(); }

// False if one of their calls may have gone unseen.
bool sees_all_of_runtimes();

// Enters a block that a runtime has just handed out. False if the ledger has no room.
bool enter_runtime_block(const Call& call, RuntimeAllocator& allocator, uintptr_t address, size_t size,
                         Label label = {});

// For a heap block with the flag kHoldsBlocks that `call` has just freed: a runtime may have handed it on as
// its own, and then only that runtime may free it.
void check_heap_block_was_not_lent(const Call& call, const Block& block);

}  // namespace whofreed
