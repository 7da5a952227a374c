// What the report needs to compare a rank's heap with the others': the most that each call asks for, and
// where the blocks are.
#pragma once

#include "shim/tracking/call.h"

namespace whofreed {

extern bool summarises_heap;

// Once the process has a rank. Needs the lock and the side stack.
void start_heap_summary();

// For a new trace file. A forked child is no rank of its own.
void stop_heap_summary();

// These two only while summarises_heap.
void summarise_request(const Call& call, size_t size);
void summarise_block(uintptr_t address, size_t size);

}  // namespace whofreed
