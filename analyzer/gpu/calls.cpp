#include "analyzer/gpu/calls.h"

#include <algorithm>

#include "analyzer/symbols/symbolizer.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

// CUDA and HIP share these numbers: the runtime is unloading, and a query's "not ready".
bool is_failure(int status) { return status != 0 && status != 4 && status != 600; }

GpuCall resolve_call(const trace::GpuCall& raw, const Process& process, Symbolizer& symbolizer) {
  GpuCall call{.function = process.gpu.function_name(raw.function), .started_at = raw.started_at};
  call.stack = &symbolizer.stack(process, raw.caller.bits != 0 ? RawStack{{raw.caller}} : RawStack{});
  if (raw.time == trace::GpuCall::kRunning) {
    call.state = GpuCall::State::Running;
    if (const uint64_t until = watched_until(process); until >= raw.started_at && until != 0)
      call.time = until - raw.started_at;
    return call;
  }
  call.time = raw.time;
  call.status = raw.status;
  if (is_failure(raw.status)) call.state = GpuCall::State::Failed;
  if (const RawFinding* error = gpu_error_of(process, call.function, raw.status))
    call.status_name = error->gpu_failure->status_name;
  return call;
}

GpuCalls resolve_thread(const Named<trace::GpuThread>& thread, const Process& process,
                        Symbolizer& symbolizer) {
  const trace::GpuThread& raw = thread.record;
  GpuCalls calls{&process, raw.identity, raw.calls};
  for (uint64_t back = std::min<uint64_t>(raw.calls, raw.recent.size()); back > 0; --back) {
    const trace::GpuCall& entry = raw.recent[(raw.calls - back) % raw.recent.size()];
    if (entry.function == 0) continue;
    GpuCall& call = calls.recent.emplace_back(resolve_call(entry, process, symbolizer));
    if (call.status == raw.last_failed.status && call.status_name.empty() && call.status != 0)
      call.status_name = thread.name;
  }
  if (!calls.recent.empty() && calls.recent.back().state == GpuCall::State::Running)
    calls.in_call = calls.recent.back();
  if (raw.last_failed.function != 0) {
    calls.last_failed = resolve_call(raw.last_failed, process, symbolizer);
    if (!thread.name.empty()) calls.last_failed->status_name = thread.name;
  }
  return calls;
}

}  // namespace

std::vector<GpuCalls> gpu_calls_of(const Process& process, Symbolizer& symbolizer) {
  std::vector<GpuCalls> threads;
  for (const auto& thread : process.gpu.threads) {
    if (thread.record.calls > 0) threads.push_back(resolve_thread(thread, process, symbolizer));
  }
  return threads;
}

const RawFinding* gpu_error_of(const Process& process, std::string_view function, int status) {
  const auto found =
      std::find_if(process.findings.rbegin(), process.findings.rend(), [&](const RawFinding& raw) {
        return raw.record.kind == trace::Kind::GpuError && raw.record.status == status && raw.gpu_failure &&
               !raw.events.empty() && raw.events.front().function == function;
      });
  return found != process.findings.rend() ? &*found : nullptr;
}

}  // namespace whofreed::report
