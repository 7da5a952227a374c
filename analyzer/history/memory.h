// Live bytes over time. Times are nanoseconds since the epoch.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/history/reader.h"

namespace whofreed::report {

struct AllocatorMemory {
  std::string name;
  std::vector<uint64_t> live_bytes;  // the most within each interval
  uint64_t peak_bytes = 0;           // in any one process
  uint64_t peak_at = 0;
};

struct MemoryOverTime {
  static constexpr size_t kIntervals = 512;

  // At most `intervals` that cover both times.
  static MemoryOverTime spanning(uint64_t from, uint64_t to, size_t intervals);

  // The nearest, for a time outside all.
  [[nodiscard]] size_t interval_at(uint64_t time) const;
  [[nodiscard]] uint64_t start_of(size_t interval) const { return started_at + interval * interval_ns; }

  uint64_t started_at = 0;
  uint64_t interval_ns = 1;
  size_t interval_count = 1;
  std::vector<AllocatorMemory> allocators;
};

// Follows a reader.
class MemoryWatcher {
 public:
  MemoryWatcher(const HistoryReader& reader, size_t intervals);

  // For each event that the reader gives.
  void see(const BlockEvent& event) {
    if (event.time >= interval_end_) [[unlikely]] {
      move_to(event);
    }
    const uint64_t live = reader_.live_bytes(event.allocator);
    if (live > highest_[event.allocator].bytes) highest_[event.allocator] = {live, event.time};
  }

  MemoryOverTime finish();

 private:
  struct Peak {
    uint64_t bytes = 0;
    uint64_t time = 0;
  };

  void move_to(const BlockEvent& event);
  void close_intervals(size_t end, const BlockEvent& next);

  const HistoryReader& reader_;
  MemoryOverTime memory_;
  size_t interval_ = 0;
  uint64_t interval_end_ = 0;
  std::array<Peak, history::kMaxAllocators> highest_{};  // in this interval
};

// `parts` is not empty. Each adds the most that it had within an interval.
MemoryOverTime sum_of(std::span<const MemoryOverTime> parts);

}  // namespace whofreed::report
