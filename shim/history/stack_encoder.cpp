#include "shim/history/stack_encoder.h"

#include "common/history_format.h"
#include "common/options.h"
#include "shim/base/hash.h"

namespace whofreed::history {

uint16_t& StackEncoder::last_place_of_frame(uint32_t position) {
  return by_frame_[table_index(frame(position), kIndexBits)];
}

uint16_t& StackEncoder::last_place_of_run(uint32_t position) {
  uint64_t sum = 0;
  for (uint32_t index = 0; index < kLongRun; ++index) sum += frame(position + index) << 3 * index;
  return by_run_[table_index(sum, kIndexBits + 1)];
}

StackEncoder::Run StackEncoder::longest_run(uint32_t position, uint32_t end, uint32_t last_distance) {
  Run best;
  const uint32_t most = std::min<uint32_t>(end - position, UINT8_MAX);
  // The stack being written has replaced the oldest frames.
  const uint32_t reach = std::min(position, kWindow - kMaxDepth);
  const auto attempt = [&](uint32_t distance) {
    if (distance == 0 || distance > reach) return;
    uint32_t length = 0;
    while (length < most && frame(position + length) == frame(position + length - distance)) ++length;
    if (length > best.length) best = {length, distance};
  };
  attempt(last_distance);
  attempt((position - last_place_of_frame(position)) % kWindow);
  if (best.length < most && most >= kLongRun) attempt((position - last_place_of_run(position)) % kWindow);
  return best;
}

void StackEncoder::put(std::span<const trace::Frame> frames, Output& out) {
  uint32_t position = count_;
  for (const trace::Frame each : frames) frame(count_++) = each.bits;
  for (Run run; position < count_;) {
    run = longest_run(position, count_, run.distance);
    out.byte(static_cast<uint8_t>(run.length));
    static_assert(kNewFrame == 0);
    out.number(run.length != 0 ? run.distance
                               : zigzag(frame(position) - (position > 0 ? frame(position - 1) : 0)));
    for (const uint32_t next = position + std::max(run.length, 1U); position < next; ++position) {
      last_place_of_frame(position) = static_cast<uint16_t>(position);
      if (position + kLongRun <= count_) last_place_of_run(position) = static_cast<uint16_t>(position);
    }
  }
}

}  // namespace whofreed::history
