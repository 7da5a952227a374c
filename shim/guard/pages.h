// The protected pages of guarded blocks. Each block has a region of its own:
//
//   | fence: a page | pages that end with the block | fence: many pages |
//
// A freed block's pages are protected too, and keep their bytes, until the region has to make room.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/base/memory.h"

namespace whofreed {

class Ledger;

struct GuardedRegion {
  uintptr_t start = 0;  // 0 for none
  uintptr_t end = 0;
  uintptr_t block = 0;

  [[nodiscard]] uintptr_t pages_start() const { return start + kPageSize; }
  [[nodiscard]] uintptr_t pages_end() const;
};

// Once.
void prepare_guarded_pages();

// Gives a zeroed block, or 0 if this one must go unguarded. `alignment` is 0 or a power of two.
uintptr_t take_guarded_block(size_t size, size_t alignment);

void retire_guarded_block(uintptr_t block);

// Lock-free.
GuardedRegion guarded_region_at(uintptr_t address);

// For debuggers.
const Ledger& guarded_regions();

}  // namespace whofreed
