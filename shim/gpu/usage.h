// How many bytes each device holds.
#pragma once

#include "shim/gpu/vendor.h"

namespace whofreed::gpu {

// On a block of Memory::Physical: its mapping counts its bytes instead, which outlive the handle.
// On one of Memory::Mapped: it is such a mapping.
inline constexpr BlockFlag kCountedByMapping = kOwnMeaning;

// These take a block as it is while live.
void count_usage(const GpuAllocator& allocator, const Block& block);
void discount_usage(const GpuAllocator& allocator, const Block& block, bool is_reclaimed);

// The sites that hold most of what an allocation on `device` would come from. Needs the lock and the side
// stack.
trace::Ref write_holders(const GpuAllocator& allocator, uint8_t device);

// For a new trace file.
void reset_usage();

}  // namespace whofreed::gpu
