// Pools cut their blocks from chunks, which are blocks of the heap, of a runtime or of other pools. A chunk's
// end is theirs too.
#pragma once

#include "shim/pools/pool.h"

namespace whofreed {

// Flags every live block that a new one at `address` lies in, and gives the pool's level for the new one.
size_t settle_in_chunks(const Call& call, Pool& pool, const Instance& instance, uintptr_t address,
                        size_t size);

// For a chunk with the flag kHoldsBlocks that `call` has just freed.
void end_blocks_in(const Call& call, const Block& chunk);

void end_blocks_of(const Call& call, Pool& pool, Instance& instance);

// The innermost live block around `address` among all allocators but the pool `except`, which may be
// null.
Found live_block_elsewhere(uintptr_t address, const Pool* except);

}  // namespace whofreed
