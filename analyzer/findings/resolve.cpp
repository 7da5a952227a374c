#include "analyzer/findings/resolve.h"

#include "analyzer/findings/runtime_habits.h"
#include "analyzer/findings/unseen_allocations.h"
#include "analyzer/progress.h"
#include "analyzer/symbols/names.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

Finding resolve(const RawFinding& raw, const Process& process, Symbolizer& symbolizer) {
  Finding finding{.facts = raw.record,
                  .allocator = raw.allocator.empty() ? "heap" : raw.allocator,
                  .process = &process,
                  .raw = &raw,
                  .count = std::max<uint64_t>(raw.record.count, 1),
                  .processes = {&process},
                  .other_threads = raw.record.detail == trace::Detail::ManyThreads};
  if (raw.record.device != 0) finding.devices = {raw.record.device - 1};
  finding.events.reserve(raw.events.size());
  for (const RawEvent& event : raw.events)
    finding.events.push_back(resolve_event(event, process, symbolizer));
  if (finding.is(trace::Kind::Leak)) {
    finding.leaked_bytes = raw.record.leaked_bytes;
    finding.reclaimed = raw.record.detail == trace::Detail::EndedInBulk ? finding.count : 0;
    std::partition(finding.events.begin(), finding.events.end(),
                   [](const Event& event) { return event.role == trace::Role::Alloc; });
  }
  if (const auto module = process.modules.find(raw.record.module); module != process.modules.end()) {
    finding.static_module = module->second.path;
    finding.static_symbol = symbolizer.symbol_at(module->second, raw.record.address);
  }
  if (const trace::Finding& facts = raw.record; facts.latest_order != 0) {
    finding.latest[&process] = {facts.latest_order, facts.latest_address, facts.latest_owner,
                                facts.latest_freer};
  }
  finding.may_be_inlined = inlining_may_explain(finding, symbolizer);
  if (finding.may_be_inlined) finding.facts.severity = trace::Severity::Note;
  return finding;
}

}  // namespace

Event resolve_event(const RawEvent& raw, const Process& process, Symbolizer& symbolizer) {
  const trace::ThreadIdentity& thread = raw.record.thread;
  const std::string function = plain_name(raw.function);
  return {raw.record.role,
          function,
          {thread.id, thread.tid, thread.pid != 0 ? thread.pid : process.pid, thread.creator,
           thread_name(thread), &symbolizer.stack(process, thread.created_at)},
          &symbolizer.stack(process, raw.record.stack, raw.record.role == trace::Role::Call ? "" : function)};
}

void resolve_findings(const Trace& trace, Symbolizer& symbolizer, CrossThread cross_thread,
                      const std::set<const Process*>& dragged_down, std::vector<Finding>& findings) {
  // Growing would hold them all twice.
  size_t most = findings.size();
  for (const Process& process : trace.processes) most += process.findings.size();
  findings.reserve(most);
  Progress progress("resolving stacks", trace.processes.size());
  for (const Process& process : trace.processes) {
    progress.step();
    for (const RawFinding& raw : process.findings) {
      if (raw.record.kind == trace::Kind::Crash && dragged_down.contains(&process)) continue;
      const bool crosses = raw.record.kind == trace::Kind::CrossThreadFree;
      if (crosses && cross_thread == CrossThread::Off) continue;
      Finding finding = resolve(raw, process, symbolizer);
      if (crosses && cross_thread == CrossThread::Error) finding.facts.severity = trace::Severity::Error;
      if (!is_runtime_habit(finding)) findings.push_back(std::move(finding));
    }
  }
}

}  // namespace whofreed::report
