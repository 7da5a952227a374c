// Under --leaks: the heap blocks and MPI handles that nothing points to.
#pragma once

#include "common/trace_format.h"
#include "shim/arch/thread_state.h"

namespace whofreed {

// What it finds replaces what the last search found. If no search is sure to be right, it notes kNoLeakScan
// instead. At exit it also reports the blocks of pools and devices.
//
// In the checker, or in a thread of the program; not with the lock, nor in a ScanPause.
void search_for_leaks(trace::Moment moment);

inline constinit thread_local Registers exit_point{};

// In the hook that the program exits through. The frames below it hold only what earlier calls left there.
[[gnu::always_inline]] inline void mark_exit_point() { save_preserved_registers(exit_point); }

// In place of that, while the signal that ends the program is being handled.
inline constinit thread_local const ucontext_t* terminated_context;

// The kernel may have the only other pointer to it. As a thread-local it is a root.
inline constinit thread_local const void* programs_signal_stack;

}  // namespace whofreed
