// Counts and times a program's GPU calls, in constant space. A stack is walked only for one of the longest
// pauses.
#pragma once

#include "shim/tracking/call.h"

namespace whofreed::gpu {

// A GPU function and its line in the trace.
struct Tally {
  Function function;
  trace::GpuWork work;
  trace::Ref ref;
  std::atomic<uint32_t> trace;  // which trace file that is in
};

// Null if it cannot be timed. The outermost call only. `module` is the caller's.
trace::GpuCall* begin_timing(Tally& tally, Caller caller, ModuleId module);

void end_timing(const Tally& tally, Caller caller, trace::GpuCall& call, int status);

// After end_timing, for a call that has failed.
void note_failure(const Tally& tally, const trace::GpuCall& call, const char* status_name);

// For a new trace file.
void reset_activity();

}  // namespace whofreed::gpu
