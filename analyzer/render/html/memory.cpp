#include <cmath>

#include "analyzer/prose.h"
#include "analyzer/render/html/views.h"

namespace whofreed::report {
namespace {

constexpr size_t kAxisSteps = 4;
// Finer than any screen shows, and it keeps the numbers short.
constexpr double kShareSteps = 1000;

Json allocator_json(HtmlTables& tables, const AllocatorMemory& allocator) {
  const std::vector<uint64_t>& live = allocator.live_bytes;
  const uint64_t peak = live.empty() ? 0 : *std::max_element(live.begin(), live.end());
  const auto share_of = [&](uint64_t bytes) {
    return std::round(kShareSteps * static_cast<double>(bytes) / std::max(static_cast<double>(peak), 1.0)) /
           kShareSteps;
  };
  return {{"name", tables.text(allocator.name)},
          {"peak", tables.text(byte_size(peak))},
          {"peak_interval", std::find(live.begin(), live.end(), peak) - live.begin()},
          {"shares", array_of(live, share_of)},
          {"sizes", array_of(live, [&](uint64_t bytes) { return tables.text(byte_size(bytes)); })}};
}

// [interval, finding] pairs.
Json error_moments(const MemoryOverTime& memory, const std::vector<Finding>& findings) {
  Json moments = Json::array();
  for (size_t index = 0; index < findings.size(); ++index) {
    const trace::Finding& facts = findings[index].facts;
    if (facts.severity == trace::Severity::Error && facts.time >= memory.started_at)
      moments.push_back({memory.interval_at(facts.time), index});
  }
  return moments;
}

}  // namespace

Json memory_view(HtmlTables& tables, const Report& report) {
  const std::optional<MemoryOverTime>& memory = report.history().memory;
  if (!memory || memory->allocators.empty()) return {};
  const auto since_start = [&](uint64_t time) { return tables.text(time == 0 ? "0" : duration(time)); };
  Json times = Json::array();
  for (size_t interval = 0; interval < memory->interval_count; ++interval)
    times.push_back(since_start(interval * memory->interval_ns));
  Json ticks = Json::array();
  for (size_t step = 0; step <= kAxisSteps; ++step)
    ticks.push_back(since_start(memory->interval_count * memory->interval_ns / kAxisSteps * step));
  return {{"processes", report.history().processes.size()},
          {"times", std::move(times)},
          {"ticks", std::move(ticks)},
          {"errors", error_moments(*memory, report.findings())},
          {"allocators", array_of(memory->allocators, [&](const AllocatorMemory& allocator) {
             return allocator_json(tables, allocator);
           })}};
}

}  // namespace whofreed::report
