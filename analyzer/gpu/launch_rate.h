#pragma once

#include <vector>

#include "analyzer/trace/model.h"

namespace whofreed::report {

// Launches over time, summed over processes. Times are nanoseconds.
struct LaunchRate {
  uint64_t started_at = 0;
  uint64_t time = 0;  // so the last interval may be shorter than the others
  uint64_t interval_time = 0;
  std::vector<trace::GpuActivity::Interval> intervals;

  // The same with neighbours joined, until there are at most `limit` intervals.
  [[nodiscard]] LaunchRate coarsened(size_t limit) const;
};

// From the first GPU call to the last, or to now while a process runs.
LaunchRate launch_rate_of(const std::vector<const Process*>& processes);

}  // namespace whofreed::report
