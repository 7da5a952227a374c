// Under --leaks: the blocks of pools and devices that the program never freed.
#pragma once

#include "shim/tracking/allocator.h"

namespace whofreed {

// `block` is live, or has just been ended by a reset.
void report_leak(const Allocator& allocator, const Block& block);

// At exit.
void report_unfreed_blocks();

}  // namespace whofreed
