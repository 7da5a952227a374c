#include "analyzer/findings/gpu_context.h"

#include "analyzer/findings/resolve.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

using trace::Kind;
using trace::Role;

// That of the failed kernel or, failing that, all of the first module on the stack that has any.
void add_device_code(const RawFinding& raw, const Process& process, Symbolizer& symbolizer, GpuContext& gpu) {
  const auto read = [&](const Module& module, std::optional<uint64_t> offset) {
    gpu.binary_architectures = symbolizer.architectures(module, offset);
    if (!gpu.binary_architectures.empty()) gpu.binary = module.path;
    return !gpu.binary_architectures.empty();
  };
  if (const Module* module = process.module_of(raw.record.device_code)) {
    if (read(*module, raw.record.device_code.address() - module->bias)) return;
  }
  for (const RawEvent& event : raw.events) {
    const auto stack = process.stacks.find(event.record.stack);
    if (stack == process.stacks.end()) continue;
    for (const trace::Frame frame : stack->second.frames) {
      const Module* module = process.module_of(frame);
      if (module != nullptr && read(*module, std::nullopt)) return;
    }
  }
  for (const auto& [id, module] : process.modules) {
    if (module.is_executable && read(module, std::nullopt)) return;
  }
}

// The thread that crashed, unless only another is in a call or has failed: runtimes abort on their own
// threads.
std::optional<GpuCalls> calls_before(const Finding& crash, Symbolizer& symbolizer) {
  const Event* call = crash.event(Role::Call);
  const auto weight = [&](const GpuCalls& calls) {
    return std::tuple(calls.in_call || calls.last_failed,
                      call != nullptr && calls.thread.id == call->thread.id, calls.in_call.has_value(),
                      calls.recent.empty() ? 0 : calls.recent.back().started_at);
  };
  const std::vector<GpuCalls> threads = gpu_calls_of(*crash.process, symbolizer);
  const auto best =
      std::max_element(threads.begin(), threads.end(),
                       [&](const GpuCalls& a, const GpuCalls& b) { return weight(a) < weight(b); });
  return best != threads.end() ? std::optional(*best) : std::nullopt;
}

// The finding that knows most about the kernel and the device of a crash.
const RawFinding& witness_of(const Finding& crash, const std::optional<GpuCalls>& calls) {
  if (!calls || !calls->last_failed || (crash.raw->gpu_failure && calls->in_call)) return *crash.raw;
  const RawFinding* error =
      gpu_error_of(*crash.process, calls->last_failed->function, calls->last_failed->status);
  return error != nullptr && !error->gpu_failure->kernel.empty() ? *error : *crash.raw;
}

void add_failure(const RawGpuFailure& failure, const Process& process, Symbolizer& symbolizer,
                 GpuContext& gpu) {
  gpu.status_name = failure.status_name;
  gpu.kernel = demangle(failure.kernel);
  gpu.device_architecture = failure.device_architecture;
  gpu.live_bytes = failure.live_bytes;
  for (const RawHolder& holder : failure.holders)
    gpu.holders.push_back({resolve_event(holder.event, process, symbolizer), holder.blocks, holder.bytes});
}

bool concerns_device_code(const Finding& finding, const GpuContext& gpu) {
  if (finding.is(Kind::Crash))
    return is_gpu(finding.called_api()) || (gpu.calls && (gpu.calls->in_call || gpu.calls->last_failed));
  return finding.facts.detail == trace::Detail::NoDeviceCode ||
         (!gpu.kernel.empty() && finding.facts.detail != trace::Detail::KernelFault);
}

GpuContext context_of(const Finding& finding, Symbolizer& symbolizer) {
  GpuContext gpu{.api = finding.called_api()};
  if (finding.is(Kind::Crash)) gpu.calls = calls_before(finding, symbolizer);
  if (!is_gpu(gpu.api) && gpu.calls && !gpu.calls->recent.empty())
    gpu.api = api_of_function(gpu.calls->recent.back().function);
  const RawFinding& raw = witness_of(finding, gpu.calls);
  if (raw.gpu_failure) add_failure(*raw.gpu_failure, *finding.process, symbolizer, gpu);
  if (concerns_device_code(finding, gpu)) {
    add_device_code(raw, *finding.process, symbolizer, gpu);
    gpu.fit = fit_of(gpu.binary_architectures, gpu.device_architecture);
  } else {
    gpu.device_architecture.clear();
  }
  return gpu;
}

}  // namespace

void add_gpu_context(std::vector<Finding>& findings, Symbolizer& symbolizer) {
  for (Finding& finding : findings) {
    const bool is_gpu_crash =
        finding.is(Kind::Crash) && (is_gpu(finding.called_api()) || !finding.process->gpu.threads.empty());
    if (finding.is(Kind::GpuError) || is_gpu_crash)
      finding.gpu = std::make_shared<const GpuContext>(context_of(finding, symbolizer));
  }
}

}  // namespace whofreed::report
