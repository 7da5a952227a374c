#pragma once

#include <ucontext.h>

#include <csignal>

namespace whofreed {

// If the signal is an instruction's fault on a guarded block's protected pages: records that, opens the pages
// so that the program can go on, and gives true.
bool handle_guarded_access(const siginfo_t& info, const ucontext_t& context);

}  // namespace whofreed
