#pragma once

#include <cstdint>

#include "shim/arch/machine.h"

namespace whofreed::gpu {

// One thread's time since the epoch, in nanoseconds. It reads the system's clock every millisecond or so, and
// counts cycles in between. Valid when zeroed.
class Clock {
 public:
  [[gnu::always_inline]] uint64_t now() {
    const uint64_t cycles = cycle_count() - cycles_;
    if (cycles >= reach_) [[unlikely]] {
      return read();
    }
    return time_ + (cycles * rate_ >> kRateBits);
  }

 private:
  static constexpr int kRateBits = 24;

  uint64_t read();

  uint64_t cycles_;
  uint64_t time_;
  uint64_t reach_;  // 0 until the rate is known
  uint64_t rate_;
  uint64_t first_cycles_;
  uint64_t first_time_;
};

}  // namespace whofreed::gpu
