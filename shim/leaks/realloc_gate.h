// Halfway through a realloc, the block's contents belong to no live block. So a search waits until no thread
// is there, and keeps others out meanwhile.
#pragma once

#include <csignal>

#include "shim/process/settings.h"

namespace whofreed::leaks {

// For the length of such a realloc.
class ReallocPass {
 public:
  ReallocPass() {
    if (options.leaks) enter();
  }
  ReallocPass(const ReallocPass&) = delete;
  ReallocPass& operator=(const ReallocPass&) = delete;
  ~ReallocPass() {
    if (options.leaks) leave();
  }

  // For a signal that ends the program. True if this thread is inside, and will raise it again on leaving.
  static bool put_off_until_end(const siginfo_t& signal);

 private:
  static void enter();
  static void leave();
};

// Neither side waits for ever, so ask has_thread_inside once all threads have stopped. Not with the lock.
class ClosedReallocGate {
 public:
  ClosedReallocGate();
  ClosedReallocGate(const ClosedReallocGate&) = delete;
  ClosedReallocGate& operator=(const ClosedReallocGate&) = delete;
  ~ClosedReallocGate();

  static bool has_thread_inside();
};

}  // namespace whofreed::leaks
