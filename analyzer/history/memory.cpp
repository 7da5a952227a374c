#include "analyzer/history/memory.h"

#include <algorithm>
#include <map>

namespace whofreed::report {

MemoryOverTime MemoryOverTime::spanning(uint64_t from, uint64_t to, size_t intervals) {
  const uint64_t length = std::min<uint64_t>(to - from, INT64_MAX);
  const uint64_t interval_ns = length / intervals + 1;
  return {from, interval_ns, length / interval_ns + 1};
}

size_t MemoryOverTime::interval_at(uint64_t time) const {
  return std::min<uint64_t>((std::max(time, started_at) - started_at) / interval_ns, interval_count - 1);
}

MemoryWatcher::MemoryWatcher(const HistoryReader& reader, size_t intervals)
    : reader_(reader), memory_(MemoryOverTime::spanning(reader.span().from, reader.span().to, intervals)) {}

// The reader has counted `next` already.
void MemoryWatcher::close_intervals(size_t end, const BlockEvent& next) {
  for (size_t index = 0; index < reader_.allocators().size(); ++index) {
    if (index == memory_.allocators.size())
      memory_.allocators.push_back({reader_.allocators()[index], std::vector<uint64_t>(interval_)});
    AllocatorMemory& allocator = memory_.allocators[index];
    const uint64_t before = reader_.live_bytes(index) - (index == next.allocator ? next.growth() : 0);
    const uint64_t level = static_cast<int64_t>(before) < 0 ? 0 : before;
    Peak& highest = highest_[index];
    if (level > highest.bytes) highest = {level, memory_.start_of(interval_)};
    if (highest.bytes > allocator.peak_bytes) {
      allocator.peak_bytes = highest.bytes;
      allocator.peak_at = highest.time;
    }
    if (end == interval_) continue;
    allocator.live_bytes.push_back(highest.bytes);
    allocator.live_bytes.resize(end, level);
    highest = {level, memory_.start_of(end)};
  }
  interval_ = end;
}

void MemoryWatcher::move_to(const BlockEvent& event) {
  close_intervals(std::max(interval_, memory_.interval_at(event.time)), event);
  interval_end_ = interval_ + 1 < memory_.interval_count ? memory_.start_of(interval_ + 1) : UINT64_MAX;
}

MemoryOverTime MemoryWatcher::finish() {
  close_intervals(memory_.interval_count, {});
  return std::move(memory_);
}

MemoryOverTime sum_of(std::span<const MemoryOverTime> parts) {
  const auto last_of = [](const MemoryOverTime& part) { return part.start_of(part.interval_count) - 1; };
  if (parts.size() == 1) return parts.front();
  uint64_t from = UINT64_MAX;
  uint64_t to = 0;
  for (const MemoryOverTime& part : parts) {
    from = std::min(from, part.started_at);
    to = std::max(to, last_of(part));
  }
  MemoryOverTime sum = MemoryOverTime::spanning(from, to, MemoryOverTime::kIntervals);
  std::map<std::string_view, size_t> indexes;
  for (const MemoryOverTime& part : parts) {
    for (const AllocatorMemory& added : part.allocators) {
      const auto [entry, is_new] = indexes.emplace(added.name, indexes.size());
      if (is_new) sum.allocators.push_back({added.name, std::vector<uint64_t>(sum.interval_count)});
      AllocatorMemory& total = sum.allocators[entry->second];
      if (added.peak_bytes > total.peak_bytes) {
        total.peak_bytes = added.peak_bytes;
        total.peak_at = added.peak_at;
      }
      for (size_t index = sum.interval_at(part.started_at); index <= sum.interval_at(last_of(part));
           ++index) {
        const size_t first = part.interval_at(sum.start_of(index));
        const size_t last = std::max(first, part.interval_at(sum.start_of(index + 1) - 1));
        const std::span overlapping = std::span(added.live_bytes).subspan(first, last - first + 1);
        total.live_bytes[index] += *std::max_element(overlapping.begin(), overlapping.end());
      }
    }
  }
  return sum;
}

}  // namespace whofreed::report
