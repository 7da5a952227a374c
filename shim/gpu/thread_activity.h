#pragma once

#include "common/trace_format.h"
#include "shim/gpu/clock.h"
#include "shim/gpu/recent_blocks.h"

namespace whofreed::gpu {

// Part of a thread's workspace, so that the trace does not grow with threads that come and go. Valid when
// zeroed.
struct ThreadActivity {
  trace::GpuThread* record;
  ThreadId thread;  // whose calls it holds
  uint32_t trace;   // which trace file it is in
  uint64_t idle_since;
  Clock clock;
  RecentBlocks recent_blocks;
};

}  // namespace whofreed::gpu
