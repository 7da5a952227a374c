#pragma once

#include <atomic>

#include "shim/arch/machine.h"

namespace whofreed {

// State that a forked child finds zeroed, however it was forked. So no lock is held across fork, and the
// child's first call notices that it is a new process.
struct alignas(kPageSize) ForkPage {
  std::atomic<bool> started;
  alignas(64) std::atomic<bool> locked;
  alignas(64) std::atomic<int> scanners;  // threads that are checking every block
};

extern ForkPage fork_page;

}  // namespace whofreed
