// What the shim asks of the kernel about time, limits and signals.
#pragma once

#include <sys/resource.h>

#include <csignal>
#include <cstdint>
#include <ctime>

#include "common/system_calls.h"

namespace whofreed {

inline constexpr uint64_t kSecond = 1'000'000'000;

// No thread reads an earlier time than another has. The call reaches glibc's own function, never the
// program's (see hooks/private_runtime.cpp), and that leaves the vector registers alone.
inline uint64_t steady_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * kSecond + now.tv_nsec;
}

inline rlim_t resource_limit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  kernel(SYS_getrlimit, resource, &limit);
  return limit.rlim_cur;
}

inline bool is_address_space_limited() {
  return resource_limit(RLIMIT_AS) != RLIM_INFINITY || resource_limit(RLIMIT_DATA) != RLIM_INFINITY;
}

constexpr uint64_t signal_bit(int number) { return uint64_t{1} << (number - 1); }

// All but SIGBUS, by which the shim learns that its trace was truncated.
class BlockedSignals {
 public:
  BlockedSignals() {
    const uint64_t blocked = ~signal_bit(SIGBUS);
    kernel(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &before_, sizeof before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { kernel(SYS_rt_sigprocmask, SIG_SETMASK, &before_, nullptr, sizeof before_); }

 private:
  uint64_t before_ = 0;
};

// Lets other threads run, for longer as `attempt` grows, so that one of lower priority gets its turn too.
inline void back_off(unsigned attempt) {
  constexpr timespec kNap{0, 100'000};
  if (attempt < 16) {
    kernel(SYS_sched_yield);
  } else {
    kernel(SYS_nanosleep, &kNap, nullptr);
  }
}

}  // namespace whofreed
