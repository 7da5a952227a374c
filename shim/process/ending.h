#pragma once

#include <ucontext.h>
#include <string_view>

#include "common/trace_format.h"

namespace whofreed {

// Checks all blocks and records how the program ends. Nothing is torn down, so later calls are still watched.
// Does nothing in the child of a vfork.
void record_end(trace::End end, int value, std::string_view exec_target = {});

// The same for a signal such as SIGTERM that is about to end the process. `sender` is a pid, or 0.
void record_termination(int signal, int sender, const ucontext_t& interrupted);

// After an exec that failed.
void take_back_end();

}  // namespace whofreed
