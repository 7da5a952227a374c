// When snapshots are taken. The checker takes them, so the program goes on meanwhile.
//
// `whofreed snapshot` asks through the trace file, and the next allocation starts a checker for that one
// snapshot. Under --check-every there is one all the time.
#pragma once

#include <atomic>

#include "common/trace_format.h"

namespace whofreed {

extern trace::Snapshots* snapshots;

inline bool is_snapshot_requested() {
  return std::atomic_ref(snapshots->requested).load(std::memory_order_relaxed) !=
         std::atomic_ref(snapshots->noticed).load(std::memory_order_relaxed);
}

// Takes no lock.
void answer_snapshot_request();

// The same, but asks for one first if none is due. Gives the request that it will answer.
uint32_t request_snapshot();

// Before a trace file is opened, and after its Process record. Snapshots are then suspended.
void forget_snapshots();
void record_snapshots();

// Waits until there is no checker, and keeps snapshots from starting until the matching `resume_snapshots`.
void suspend_snapshots();
void resume_snapshots();

}  // namespace whofreed
