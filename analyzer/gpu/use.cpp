#include "analyzer/gpu/use.h"

#include <algorithm>

#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {
namespace {

using trace::GpuActivity;
using Pauses = decltype(GpuActivity::longest_waits);

std::vector<Pause> longest(Pauses GpuActivity::*kind, Processes processes, Symbolizer& symbolizer) {
  std::vector<Pause> pauses;
  for (const Process* process : processes) {
    if (!process->gpu.activity) continue;
    for (const GpuActivity::Pause& pause : (*process->gpu.activity).*kind) {
      if (pause.function != 0) pauses.push_back({process, pause});
    }
  }
  std::stable_sort(pauses.begin(), pauses.end(),
                   [](const Pause& a, const Pause& b) { return a.record.time > b.record.time; });
  pauses.resize(std::min(pauses.size(), std::tuple_size_v<Pauses>));
  for (Pause& pause : pauses) {
    pause.function = pause.process->gpu.function_name(pause.record.function);
    pause.stack = &symbolizer.stack(*pause.process, pause.record.stack);
  }
  return pauses;
}

template <typename Key, typename Value>
std::vector<Value> values_of(const std::map<Key, Value>& map) {
  std::vector<Value> values;
  values.reserve(map.size());
  for (const auto& [key, value] : map) values.push_back(value);
  return values;
}

}  // namespace

std::vector<MemoryUse> memory_use_of(Processes processes) {
  std::map<std::pair<std::string_view, uint32_t>, MemoryUse> uses;
  for (const Process* process : processes) {
    for (const auto& [memory, runtime] : process->gpu.memory) {
      // Pinned memory, which is 0, wraps around to the last place.
      MemoryUse& use = uses[{runtime, memory.device - 1}];
      use.runtime = runtime;
      if (memory.device != 0) use.device = memory.device - 1;
      use.peak_bytes = std::max(use.peak_bytes, memory.peak_bytes);
      use.live_bytes += memory.live_bytes;
      use.live_blocks += memory.live_blocks;
      use.reclaimed_bytes += memory.reclaimed_bytes;
      use.reclaimed_blocks += memory.reclaimed_blocks;
    }
  }
  return values_of(uses);
}

std::vector<FunctionTime> function_times_of(Processes processes) {
  std::map<std::string_view, FunctionTime> by_name;
  for (const Process* process : processes) {
    for (const auto& [ref, function] : process->gpu.functions) {
      FunctionTime& time = by_name[function.name];
      time.name = function.name;
      time.work = function.record.work;
      time.calls += function.record.calls;
      time.failures += function.record.failures;
      time.total_time += function.record.total_time;
      time.longest_time = std::max(time.longest_time, function.record.longest_time);
    }
  }
  std::vector<FunctionTime> times = values_of(by_name);
  std::stable_sort(times.begin(), times.end(),
                   [](const FunctionTime& a, const FunctionTime& b) { return a.total_time > b.total_time; });
  return times;
}

GpuUse gpu_use_of(const Trace& trace, Symbolizer& symbolizer) {
  GpuUse use;
  for (const Process& process : trace.processes) {
    if (!process.gpu.is_used()) continue;
    use.processes.push_back(&process);
    use.threads[&process] = gpu_calls_of(process, symbolizer);
  }
  use.memory = memory_use_of(use.processes);
  use.functions = function_times_of(use.processes);
  use.launch_rate = launch_rate_of(use.processes);
  use.longest_waits = longest(&GpuActivity::longest_waits, use.processes, symbolizer);
  use.longest_gaps = longest(&GpuActivity::longest_gaps, use.processes, symbolizer);
  return use;
}

}  // namespace whofreed::report
