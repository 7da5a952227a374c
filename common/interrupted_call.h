// For whoever stops a thread through ptrace, on x86-64.
#pragma once

#include <sys/user.h>

#include <cerrno>
#include <cstdint>

namespace whofreed {

inline bool is_in_system_call(const user_regs_struct& registers) {
  return static_cast<int64_t>(registers.orig_rax) >= 0;
}

// epoll_wait and a few others fail with EINTR after a stop, though no handler has run. This makes them start
// again unless one does. Gives whether it changed the registers.
inline bool restart_interrupted_call(user_regs_struct& registers) {
  constexpr int64_t kRestartUnlessHandled = -514;  // the kernel's ERESTARTNOHAND
  if (!is_in_system_call(registers) || static_cast<int64_t>(registers.rax) != -EINTR) return false;
  registers.rax = static_cast<uint64_t>(kRestartUnlessHandled);
  return true;
}

}  // namespace whofreed
