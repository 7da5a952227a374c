#include "analyzer/pack/resolve.h"

#include "analyzer/findings/resolve.h"
#include "analyzer/history/frames.h"
#include "analyzer/progress.h"
#include "analyzer/symbols/names.h"
#include "analyzer/trace/records.h"

namespace whofreed::report {
namespace {

constexpr size_t kMaxName = 256;

// Which of a bug's occurrences is shown depends on the filters.
void look_up_events(const Process& process, Symbolizer& symbolizer) {
  for (const auto& [ref, stack] : process.stacks) symbolizer.look_up(process, stack);
  const std::string bytes = process.file.read();
  const Records records(bytes);
  records.for_each<trace::Event>([&](const trace::Event& event, trace::Ref) {
    if (process.stacks.contains(event.stack))
      resolve_event({event, std::string(records.text(event.function, kMaxName))}, process, symbolizer);
  });
}

void look_up_history(const Process& process, Symbolizer& symbolizer) try {
  for_each_history_stack(process, [&](const std::string& function, const RawStack& stack) {
    symbolizer.look_up(process, stack, plain_name(function));
  });
} catch (const std::runtime_error&) {
  return;  // whoever reads the pack's history meets the same fault, and is told
}

void look_up_device_code(const Process& process, Symbolizer& symbolizer) {
  bool has_failed = false;
  for (const RawFinding& finding : process.findings) {
    const trace::Frame code = finding.record.device_code;
    if (const Module* module = process.module_of(code))
      symbolizer.architectures(*module, code.address() - module->bias);
    has_failed |= finding.record.kind == trace::Kind::GpuError || finding.record.kind == trace::Kind::Crash;
  }
  if (!has_failed || !process.gpu.is_used()) return;
  for (const auto& [id, module] : process.modules) symbolizer.architectures(module, std::nullopt);
}

}  // namespace

void look_up_the_rest(const Trace& trace, Symbolizer& symbolizer) {
  Progress progress("looking up symbols", trace.processes.size());
  for (const Process& process : trace.processes) {
    progress.step();
    look_up_events(process, symbolizer);
    look_up_history(process, symbolizer);
    look_up_device_code(process, symbolizer);
  }
}

}  // namespace whofreed::report
