// What a history refers to: allocators, by number, and the modules of its frames, which the trace describes.
// All is lock-free but for the first mention of a module.
#pragma once

#include <span>

#include "common/options.h"
#include "shim/stacks/sites.h"

namespace whofreed::history {

// Below kMaxAllocators. The last number stands for all allocators that came too late for one.
uint8_t number_of_allocator(const char* name);

// Null if no allocator has that number yet.
const char* allocator_name(size_t number);

struct CitedStack {
  std::span<const trace::Frame> frames;  // without the shim's
  bool is_truncated = false;
};

CitedStack cite_frames(SiteId site, std::array<trace::Frame, kMaxDepth>& buffer);

// For a new trace. False if there is no memory.
bool forget_cited_modules();

}  // namespace whofreed::history
