// What the processes did with their GPUs. All times are the host's, in nanoseconds.
#pragma once

#include <span>

#include "analyzer/gpu/calls.h"
#include "analyzer/gpu/launch_rate.h"

namespace whofreed::report {

// Over several processes the peak is the highest of any one; the rest are sums.
struct MemoryUse {
  std::string runtime;
  std::optional<uint32_t> device;  // none for pinned host memory
  uint64_t peak_bytes = 0;
  uint64_t live_bytes = 0;
  uint64_t live_blocks = 0;
  uint64_t reclaimed_bytes = 0;
  uint64_t reclaimed_blocks = 0;
};

struct FunctionTime {
  std::string name;
  trace::GpuWork work{};
  uint64_t calls = 0;
  uint64_t failures = 0;
  uint64_t total_time = 0;
  uint64_t longest_time = 0;
};

struct Pause {
  const Process* process = nullptr;
  trace::GpuActivity::Pause record;
  std::string function;
  const Stack* stack = nullptr;
};

struct GpuUse {
  std::vector<const Process*> processes;  // empty if no GPU runtime was called
  std::vector<MemoryUse> memory;
  std::vector<FunctionTime> functions;
  LaunchRate launch_rate;
  std::vector<Pause> longest_waits;  // longest first
  std::vector<Pause> longest_gaps;
  std::map<const Process*, std::vector<GpuCalls>> threads;
};

using Processes = std::span<const Process* const>;

std::vector<MemoryUse> memory_use_of(Processes processes);

// Most time first.
std::vector<FunctionTime> function_times_of(Processes processes);

GpuUse gpu_use_of(const Trace& trace, Symbolizer& symbolizer);

}  // namespace whofreed::report
