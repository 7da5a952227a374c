#pragma once

#include <ucontext.h>

#include <csignal>

namespace whofreed {

// If the signal is an instruction's fault on a guarded block's protected pages: records that, opens the pages
// so that the program can go on, and gives true.
bool handle_guarded_access(const siginfo_t& info, const ucontext_t& context);

// For a new thread. A fault that is blocked ends the process at once, and glibc's timer threads block all.
void unblock_guard_faults();

}  // namespace whofreed
