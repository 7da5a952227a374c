#pragma once

#include <array>
#include <span>

#include "common/trace_format.h"
#include "shim/history/bytes.h"

namespace whofreed::history {

// Writes stacks as runs of frames that earlier ones had. Valid when zeroed.
class StackEncoder {
 public:
  static constexpr size_t kLongestFrame = 1 + Output::kLongestNumber;

  void restart() { count_ = 0; }

  // Since the restart.
  [[nodiscard]] uint32_t frame_count() const { return count_; }

  void put(std::span<const trace::Frame> frames, Output& out);

 private:
  static constexpr uint32_t kWindow = 1U << 16;
  static constexpr int kIndexBits = 14;
  // A recursion repeats single frames in many orders, so places are also found by this many.
  static constexpr uint32_t kLongRun = 4;

  struct Run {
    uint32_t length = 0;
    uint32_t distance = 0;
  };

  uint64_t& frame(uint32_t position) { return window_[position % kWindow]; }
  uint16_t& last_place_of_frame(uint32_t position);
  uint16_t& last_place_of_run(uint32_t position);
  Run longest_run(uint32_t position, uint32_t end, uint32_t last_distance);

  uint32_t count_;
  // Positions in the window. They are only guesses, so a restart leaves them.
  std::array<uint16_t, 1U << kIndexBits> by_frame_;
  std::array<uint16_t, 2U << kIndexBits> by_run_;
  std::array<uint64_t, kWindow> window_;
};

}  // namespace whofreed::history
