// The checker is a process that shares the program's memory and descriptors, but is none of its threads and
// sends it no signal, not even SIGCHLD. So a program that counts its threads or uses every signal is not
// disturbed, and the checker may ptrace those threads. There is one at a time.
//
// Its thread-local storage is its own and starts as zeros, so of libc it may use only system calls and string
// functions. /proc/self is not the program, whose pid is fork_page.pid. It ends when the program does.
#pragma once

#include <cstdint>
#include <type_traits>

namespace whofreed {

enum class CheckerStart { Started, Busy, Failed };

// Takes no lock, so a thread may call it from anywhere.
CheckerStart start_checker(void (*work)());

// Until there is no checker. Not with the lock.
void wait_for_checker();

// If one has ended, gives up whatever it held. For whoever has waited long.
void clear_up_after_checker();

enum class Descriptors : uint8_t { Standard, All };

// Only in the checker, and for whatever opens a file while the program runs: a program with one thread counts
// on the numbers that it will get. `work` has copies of the program's descriptors, which stay open for that
// long.
void run_with_own_descriptors(Descriptors copied, void (*work)());

bool is_checker();

bool run_catching_faults(void (*work)(void*), void* context);

// Only in the checker. False if `read` was abandoned at memory that it could not touch.
template <typename Read>
bool try_reading(Read&& read) {
  return run_catching_faults([](void* context) { (*static_cast<std::remove_reference_t<Read>*>(context))(); },
                             &read);
}

}  // namespace whofreed
