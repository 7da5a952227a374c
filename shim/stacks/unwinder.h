// libunwind, in an address space of the shim's: it reads only checked memory, finds modules in the shim's
// table, and caches nothing. Everything here needs the lock and the side stack.
#pragma once

#include <span>

#include "common/trace_format.h"
#include "shim/arch/machine.h"
#include "shim/stacks/frame_rule.h"

namespace whofreed {

// If this fails, every frame counts as the outermost.
bool load_unwinder();

FrameRule derive_rule(uintptr_t return_address);

// Fills `frames` from the innermost and gives the part that it used.
std::span<trace::Frame> unwind(const Registers& start, std::span<trace::Frame> frames);

// Whether one of the first frames is in that range of code. Takes the lock and the side stack itself.
bool stack_passes_through(const Registers& start, uintptr_t from, size_t size);

}  // namespace whofreed
