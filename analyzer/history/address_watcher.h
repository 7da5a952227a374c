#pragma once

#include <bitset>
#include <deque>
#include <optional>
#include <vector>

#include "analyzer/history/decoder.h"

namespace whofreed::report {

// One block, from its allocation to its end. One of the two may lie outside the history.
struct RawLife {
  uint64_t number = 0;  // from 1, in the order in which the history first mentions them
  std::optional<BlockEvent> began;
  std::optional<BlockEvent> ended;
  std::optional<BlockEvent> failed_release;  // the latest
  bool is_displaced = false;                 // it has no end, but a later block of its allocator lies over it

  [[nodiscard]] const BlockEvent& block() const { return began ? *began : ended ? *ended : *failed_release; }
};

// The lives of the blocks that held one address.
class Lives {
 public:
  // Keeps the last `limit` of those that began up to `until`, and a few more that are still live.
  Lives(uint64_t address, size_t limit, uint64_t until = UINT64_MAX)
      : address_(address), limit_(limit), until_(until) {}

  void see(const BlockEvent& event);

  [[nodiscard]] uint64_t address() const { return address_; }
  // In their order.
  [[nodiscard]] std::vector<RawLife> kept() const;
  // Up to `until`.
  [[nodiscard]] uint64_t count() const { return count_; }
  [[nodiscard]] uint64_t later_count() const { return later_count_; }

 private:
  void begin_life(const BlockEvent& event);
  void resume_life(const BlockEvent& event);
  void close(const RawLife& life);

  uint64_t address_;
  size_t limit_;
  uint64_t until_;
  uint64_t count_ = 0;
  uint64_t later_count_ = 0;
  std::vector<RawLife> open_;
  std::deque<RawLife> closed_;
};

// Hands each event to the Lives of the addresses in its block. They must outlive it.
class AddressWatcher {
 public:
  explicit AddressWatcher(std::vector<Lives*> watched);

  void see(const BlockEvent& event) {
    if (event.size > kStretch || may_start_in_[event.address / kStretch % kStretches]) see_closely(event);
  }

 private:
  static constexpr uint64_t kStretch = 1024;
  static constexpr size_t kStretches = size_t{1} << 16;

  void see_closely(const BlockEvent& event);

  std::vector<Lives*> watched_;           // by address
  std::bitset<kStretches> may_start_in_;  // a short block that holds one of them
};

}  // namespace whofreed::report
