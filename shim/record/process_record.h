#pragma once

#include <string_view>

#include "common/rank.h"
#include "common/trace_format.h"

namespace whofreed {

// Needs the lock and the side stack.
void write_process_record(trace::Heap heap, std::string_view heap_library, bool forked, const Rank& rank);

// After restore_trace, which may have moved the trace or lost the record. True if it had to be written again.
bool restore_process_record();

// Always there, if need be outside the trace.
trace::Process& process_record();

// The launcher's, or MPI's once that has started.
Rank recorded_rank();

// Lock-free. Forked children inherit the gaps.
void note_gap(trace::Gap gap);

// For when this process's file may be out of reach: an ancestor's is told if it must. Children do not inherit
// it.
void note_loss(trace::Gap gap);
// Likewise, that the current user has a spare folder.
void note_child_in_spare_folder();

}  // namespace whofreed
