#pragma once

#include <ucontext.h>

#include <csignal>

namespace whofreed {

// For a signal that is about to end the process. Never allocates, since the heap may be what is broken.
void record_crash(const siginfo_t& info, const ucontext_t& context);

// For a signal that goes to the program's handler. If that gives up and raises another, this one is the
// crash.
void remember_handled_signal(const siginfo_t& info, const ucontext_t& context);

bool is_sent_by_another_process(const siginfo_t& info);

bool is_raised_by_abort(const ucontext_t& context);

}  // namespace whofreed
