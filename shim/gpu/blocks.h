// The lives of a GPU runtime's blocks.
#pragma once

#include "shim/gpu/vendor.h"

namespace whofreed::gpu {

// A block that is live already, and whose family counts references, gains one.
void enter_block(const Call& call, GpuAllocator& allocator, uintptr_t address, size_t size, Place place,
                 bool is_stream_ordered = false);

// After the Memory::Mapped block at `address` has been entered.
void note_mapping(Vendor& vendor, uintptr_t address, uintptr_t physical);

// `block` as it was before `call` freed it in the ledger.
void finish_block(const Call& call, GpuAllocator& allocator, const Block& block,
                  Handoff handoff = Handoff::Listed);

// For a block that the runtime has freed though it was not asked to in the right way.
void end_block(const Call& call, GpuAllocator& allocator, uintptr_t address);

// One call may unmap several neighbours.
void end_mappings(const Call& call, Vendor& vendor, uintptr_t from, size_t size);

// For a reset, or the end of a context.
void reclaim_blocks(const Call& call, Vendor& vendor, Place place);

// The runtime has handed out memory that gets no block, so freed blocks there say nothing any more. `size` is
// 0 if it is not known.
void forget_freed_blocks(Vendor& vendor, uintptr_t from, size_t size);

}  // namespace whofreed::gpu
