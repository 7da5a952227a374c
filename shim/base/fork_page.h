#pragma once

#include <atomic>

#include "shim/arch/machine.h"

namespace whofreed {

// State that a forked child finds zeroed, however it was forked. So no lock is held across fork, and the
// child's first call notices that it is a new process.
struct alignas(kPageSize) ForkPage {
  static constexpr int kCheckersScan = 1 << 30;  // in `scanners`
  // `realloc_gate` counts the threads inside below this.
  static constexpr uint64_t kOneSearch = uint64_t{1} << 32;

  std::atomic<bool> started;
  std::atomic<bool> has_history;
  // 0 until the process has started or run fork's handlers. A vfork child sees its parent's.
  std::atomic<int> pid;
  std::atomic<int> has_checker;  // the kernel clears it when the checker ends
  std::atomic<int> checker_pid;  // until it has been waited for
  alignas(64) std::atomic<uintptr_t> lock_holder;
  alignas(64) std::atomic<int> scanners;           // threads that are checking every block
  alignas(64) std::atomic<uint64_t> realloc_gate;  // see shim/leaks
};

extern ForkPage fork_page;

}  // namespace whofreed
