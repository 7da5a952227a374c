#include <array>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/render/json/parts.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

Json memory_json(const MemoryUse& use) {
  return {{"runtime", use.runtime},
          {"device", use.device ? Json(*use.device) : Json()},
          {"peak_bytes", use.peak_bytes},
          {"live_bytes", use.live_bytes},
          {"live_blocks", use.live_blocks},
          {"reclaimed_bytes", use.reclaimed_bytes},
          {"reclaimed_blocks", use.reclaimed_blocks}};
}

Json function_time_json(const FunctionTime& function) {
  return {{"name", function.name},           {"work", name(function.work)},
          {"calls", function.calls},         {"failures", function.failures},
          {"total_ns", function.total_time}, {"longest_ns", function.longest_time}};
}

Json call_json(const GpuCall& call, JsonStacks& stacks) {
  return {{"function", call.function},
          {"state", pick(call.state, {"ok", "failed", "running"})},
          {"status", call.state == GpuCall::State::Running ? Json() : Json(call.status)},
          {"status_name", or_null(call.status_name)},
          {"started_at", call.started_at},
          {"ns", call.time ? Json(*call.time) : Json()},
          {"stack", stacks.of(*call.stack)}};
}

Json calls_json(const GpuCalls& calls, JsonStacks& stacks) {
  return {{"id", calls.thread.id},
          {"name", thread_name(calls.thread)},
          {"calls", calls.count},
          {"in_call", calls.in_call ? call_json(*calls.in_call, stacks) : Json()},
          {"last_failed", calls.last_failed ? call_json(*calls.last_failed, stacks) : Json()},
          {"recent", array_of(calls.recent, call_json, stacks)}};
}

Json pause_json(const Pause& pause, JsonStacks& stacks) {
  return {{"function", pause.function},
          {"ns", pause.record.time},
          {"started_at", pause.record.started_at},
          {"pid", pause.process->pid},
          {"rank", rank_of(*pause.process)},
          {"thread", pause.record.thread.id},
          {"stack", stacks.of(*pause.stack)}};
}

Json rate_json(const LaunchRate& rate) {
  using Interval = trace::GpuActivity::Interval;
  return {{"started_at", rate.started_at},
          {"ns", rate.time},
          {"interval_ns", rate.interval_time},
          {"launches", array_of(rate.intervals, [](const Interval& interval) { return interval.launches; })},
          {"ns_in_calls",
           array_of(rate.intervals, [](const Interval& interval) { return interval.time_in_calls; })}};
}

Json holder_json(const Holder& holder, JsonStacks& stacks) {
  return {{"bytes", holder.bytes},
          {"blocks", holder.blocks},
          {"function", or_null(holder.event.function)},
          {"stack", stacks.of(*holder.event.stack)}};
}

}  // namespace

Json gpu_json(const GpuUse& gpu, JsonStacks& stacks) {
  if (gpu.processes.empty()) return {};
  return {{"memory", array_of(gpu.memory, memory_json)},
          {"functions", array_of(gpu.functions, function_time_json)},
          {"launch_rate", rate_json(gpu.launch_rate)},
          {"longest_waits", array_of(gpu.longest_waits, pause_json, stacks)},
          {"longest_gaps", array_of(gpu.longest_gaps, pause_json, stacks)}};
}

Json gpu_json(const GpuUse& gpu, const Process& process, JsonStacks& stacks) {
  if (!process.gpu.is_used()) return {};
  const std::array alone{&process};
  return {{"memory", array_of(memory_use_of(alone), memory_json)},
          {"functions", array_of(function_times_of(alone), function_time_json)},
          {"threads", array_of(gpu.threads.at(&process), calls_json, stacks)}};
}

void add_gpu_fields(const GpuContext& gpu, Json& finding, JsonStacks& stacks) {
  if (!gpu.status_name.empty()) finding["status_name"] = gpu.status_name;
  if (!gpu.kernel.empty()) finding["kernel"] = gpu.kernel;
  if (!gpu.device_architecture.empty()) finding["device_architecture"] = gpu.device_architecture;
  if (!gpu.binary.empty()) {
    finding["binary"] = gpu.binary;
    finding["binary_architectures"] = gpu.binary_architectures;
    finding["fit"] = pick(gpu.fit, {"none", "unknown", "compiled", "native"});
  }
  if (!gpu.holders.empty()) {
    finding["live_bytes"] = gpu.live_bytes;
    finding["holders"] = array_of(gpu.holders, holder_json, stacks);
  }
  if (gpu.calls) finding["gpu_calls"] = calls_json(*gpu.calls, stacks);
}

}  // namespace whofreed::report
