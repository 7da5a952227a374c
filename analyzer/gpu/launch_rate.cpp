#include "analyzer/gpu/launch_rate.h"

#include <algorithm>

#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

using trace::GpuActivity;

constexpr size_t kIntervals = std::tuple_size_v<decltype(GpuActivity::intervals)>;

// The limits keep the sums below from overflowing.
bool is_plausible(const GpuActivity& activity) {
  return activity.interval_time > 0 && activity.interval_time < uint64_t{1} << 52 &&
         activity.started_at < uint64_t{1} << 62;
}

size_t used_intervals(const GpuActivity& activity) {
  const auto last = std::find_if(
      activity.intervals.rbegin(), activity.intervals.rend(),
      [](const auto& interval) { return interval.launches != 0 || interval.time_in_calls != 0; });
  return static_cast<size_t>(activity.intervals.rend() - last);
}

uint64_t end_of_activity(const Process& process) {
  const GpuActivity& activity = *process.gpu.activity;
  const uint64_t end = activity.started_at + used_intervals(activity) * activity.interval_time;
  const uint64_t until = watched_until(process);
  if (until <= activity.started_at) return end;
  return process.ending.how == Ending::How::Running ? until : std::min(end, until);
}

void add(GpuActivity::Interval& sum, const GpuActivity::Interval& interval) {
  sum.launches += interval.launches;
  sum.time_in_calls += interval.time_in_calls;
}

uint64_t divided_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

}  // namespace

LaunchRate LaunchRate::coarsened(size_t limit) const {
  if (intervals.size() <= limit) return *this;
  const size_t factor = divided_up(intervals.size(), limit);
  LaunchRate coarse{started_at, time, interval_time * factor};
  coarse.intervals.resize(divided_up(intervals.size(), factor));
  for (size_t i = 0; i < intervals.size(); ++i) add(coarse.intervals[i / factor], intervals[i]);
  return coarse;
}

LaunchRate launch_rate_of(const std::vector<const Process*>& processes) {
  std::vector<const GpuActivity*> activities;
  LaunchRate rate{.started_at = UINT64_MAX};
  uint64_t end = 0;
  for (const Process* process : processes) {
    const GpuActivity* activity = process->gpu.activity.get();
    if (activity == nullptr || !is_plausible(*activity)) continue;
    activities.push_back(activity);
    rate.started_at = std::min(rate.started_at, activity->started_at);
    rate.interval_time = std::max(rate.interval_time, activity->interval_time);
    end = std::max(end, end_of_activity(*process));
  }
  if (end <= rate.started_at) return {};
  rate.time = end - rate.started_at;
  while (divided_up(rate.time, rate.interval_time) > kIntervals) rate.interval_time *= 2;
  rate.intervals.resize(divided_up(rate.time, rate.interval_time));
  for (const GpuActivity* activity : activities) {
    for (size_t i = 0; i < kIntervals; ++i) {
      const uint64_t middle =
          activity->started_at - rate.started_at + i * activity->interval_time + activity->interval_time / 2;
      add(rate.intervals[std::min(middle / rate.interval_time, rate.intervals.size() - 1)],
          activity->intervals[i]);
    }
  }
  return rate;
}

}  // namespace whofreed::report
