// Any stop through ptrace makes epoll_wait, sigtimedwait, semop and socket calls with a timeout fail with
// EINTR, which a program without handlers does not expect.
#pragma once

#include <sys/syscall.h>

#include <cerrno>

namespace whofreed {

// The kernel's ERESTARTNOHAND. With this result the call starts again, unless a handler of the program's is
// to run.
inline constexpr long kRestartUnlessHandled = -514;

// `number` is negative outside a call. An interrupted close has closed its descriptor.
constexpr bool should_restart_call(long number, long result) {
  return number >= 0 && number != SYS_close && result == -EINTR;
}

}  // namespace whofreed
