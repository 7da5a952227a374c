#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>

namespace whofreed {

// A running process on this host that has the library loaded. Paths are as that process sees them.
class WatchedProcess {
 public:
  struct Ring {
    std::string trace;
    uint32_t request;
  };

  // Throws std::runtime_error if it is no such process.
  explicit WatchedProcess(pid_t pid);

  [[nodiscard]] bool is_running() const;
  // Differs from the pid that was given if it is in a container.
  [[nodiscard]] uint32_t own_pid() const;
  // Empty if it buffers its trace.
  [[nodiscard]] const std::string& mapped_trace() const { return mapped_trace_; }
  [[nodiscard]] std::filesystem::path path_from_here(const std::string& path) const;

  // Throws std::system_error if no thread can be borrowed, and std::runtime_error if it has no trace.
  [[nodiscard]] Ring ring_doorbell() const;

 private:
  [[nodiscard]] uintptr_t doorbell_address() const;

  pid_t pid_;
  pid_t thread_ = 0;  // the first thread may have ended
  uint64_t start_ticks_ = 0;
  std::string library_;
  uintptr_t library_start_ = 0;
  std::string mapped_trace_;
};

}  // namespace whofreed
