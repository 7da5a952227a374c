// System calls as the shim needs them: errno stays as it is, and none is a cancellation point.
#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <span>

namespace whofreed {

class KeepErrno {
 public:
  KeepErrno() = default;
  KeepErrno(const KeepErrno&) = delete;
  KeepErrno& operator=(const KeepErrno&) = delete;
  ~KeepErrno() { errno = saved_; }

 private:
  int saved_ = errno;
};

// Returns the result, or minus the error.
template <typename... Arguments>
long kernel(long number, Arguments... arguments) {
  const KeepErrno keep;
  const long result = syscall(number, (long)arguments...);  // NOLINT(google-readability-casting)
  return result == -1 ? -errno : result;
}

inline constexpr uint64_t kSecond = 1'000'000'000;

inline uint64_t steady_nanoseconds() {
  timespec now{};
  kernel(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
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

class BlockedSignals {
 public:
  BlockedSignals() {
    const uint64_t all = ~uint64_t{0};
    kernel(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before_, sizeof before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { kernel(SYS_rt_sigprocmask, SIG_SETMASK, &before_, nullptr, sizeof before_); }

 private:
  uint64_t before_ = 0;
};

// The shim keeps no descriptor between calls, since the program may close or count them.
class File {
 public:
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(const char* path, int flags)
      : File(static_cast<int>(kernel(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC))) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (is_open()) kernel(SYS_close, descriptor_);
  }

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  // Returns how many bytes came; 0 at the end or on an error.
  size_t read(std::span<char> into) const {  // NOLINT(modernize-use-nodiscard)
    const long count = kernel(SYS_read, descriptor_, into.data(), into.size());
    return count > 0 ? static_cast<size_t>(count) : 0;
  }

 private:
  int descriptor_;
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
