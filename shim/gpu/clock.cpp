#include "shim/gpu/clock.h"

#include <atomic>

#include "common/destination.h"
#include "shim/base/kernel.h"

namespace whofreed::gpu {
namespace {

constexpr uint64_t kReach = uint64_t{1} << 21;

constinit std::atomic<uint64_t> start_of_steady_clock;

// The wall clock may be set, which would look like a long wait.
uint64_t steady_time_since_epoch() {
  const uint64_t time = steady_nanoseconds();
  if (uint64_t unset = 0; start_of_steady_clock == 0)
    start_of_steady_clock.compare_exchange_strong(unset, wall_clock() - time);
  return start_of_steady_clock + time;
}

}  // namespace

uint64_t Clock::read() {
  constexpr uint64_t kLongestSample = uint64_t{1} << (63 - kRateBits);
  constexpr uint64_t kUninterrupted = 4096;
  const uint64_t before = cycle_count();
  time_ = steady_time_since_epoch();
  cycles_ = cycle_count();
  reach_ = 0;
  if (cycles_ - before > kUninterrupted) return time_;
  const uint64_t elapsed = time_ - first_time_;
  if (elapsed >= kLongestSample || cycles_ < first_cycles_) {
    first_time_ = time_;
    first_cycles_ = cycles_;
  } else if (cycles_ - first_cycles_ >= kReach) {
    rate_ = (elapsed << kRateBits) / (cycles_ - first_cycles_);
  }
  if (rate_ != 0) reach_ = kReach;
  return time_;
}

}  // namespace whofreed::gpu
