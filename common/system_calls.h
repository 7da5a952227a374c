// System calls for code that may run inside malloc: errno stays as it is, none is a cancellation point, and
// none needs a symbol that glibc 2.28 lacks.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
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

// The shim keeps no descriptor between calls, since the program may close or count them.
class File {
 public:
  explicit File(int descriptor) : descriptor_(descriptor) {}
  // A file that this creates is for its owner alone.
  File(const char* path, int flags)
      : File(static_cast<int>(kernel(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600))) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (is_open()) kernel(SYS_close, descriptor_);
  }

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  // Minus the error if it could not be opened.
  [[nodiscard]] int descriptor() const { return descriptor_; }

  // Returns how many bytes came; 0 at the end or on an error.
  size_t read(std::span<char> into) const {  // NOLINT(modernize-use-nodiscard)
    const long count = kernel(SYS_read, descriptor_, into.data(), into.size());
    return count > 0 ? static_cast<size_t>(count) : 0;
  }

 private:
  int descriptor_;
};

}  // namespace whofreed
