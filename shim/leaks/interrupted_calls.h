// Keeps the program from noticing that a search has stopped its threads.
#pragma once

#include "shim/arch/thread_state.h"

namespace whofreed::leaks {

// For a thread that has just stopped. True if it has changed `registers`, so that the call starts again or,
// if its time is up, times out. Needs the lock.
bool hide_interruption(int tid, TracedRegisters& registers);

// After that has been done for all threads.
void forget_ended_waits();

}  // namespace whofreed::leaks
