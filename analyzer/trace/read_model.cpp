#include "analyzer/trace/read_model.h"

#include "analyzer/trace/library_handoffs.h"
#include "common/guard_rule.h"

namespace whofreed::report {
namespace {

// Many records can refer to one text or stack, so without limits a small file could fill the memory.
constexpr size_t kMaxName = 256;
constexpr size_t kMaxPath = 4096;
constexpr size_t kMaxCommand = size_t{2} << 20;
constexpr size_t kMaxFrames = 4096;
constexpr size_t kMaxRankList = size_t{128} << 10;
constexpr uint32_t kMaxRanks = uint32_t{1} << 22;
constexpr uint32_t kMaxModuleId = 0xffff;

std::vector<std::string> split_arguments(std::string_view packed) {
  std::vector<std::string> arguments;
  while (!packed.empty()) {
    const std::string_view argument = packed.substr(0, packed.find('\0'));
    arguments.emplace_back(argument);
    packed.remove_prefix(std::min(argument.size() + 1, packed.size()));
  }
  return arguments;
}

template <typename Record>
void read_invocation(const Records& records, const Record& record, Invocation& invocation) {
  invocation.pid = record.pid;
  invocation.run = records.text(record.run, kMaxName);
  invocation.launch = records.text(record.launch, kMaxName);
  invocation.host = records.text(record.host, kMaxName);
  invocation.command = split_arguments(records.text(record.command, kMaxCommand));
}

Ending ending_of(trace::End end, int value, std::string_view target = {}) {
  switch (end) {
    case trace::End::Exit:
      return {Ending::How::Exit, value};
    case trace::End::Signal:
      return {Ending::How::Signal, value};
    case trace::End::MpiAbort:
      return {Ending::How::MpiAbort, value};
    case trace::End::Exec:
      return {Ending::How::Exec, 0, std::string(target)};
    default:
      return {};
  }
}

Hook read_hook(const Records& records, const trace::Hook& record) {
  const auto text = [&](trace::Ref ref, size_t limit) { return std::string(records.text(ref, limit)); };
  return {record,
          text(record.pool, kMaxName),
          text(record.origin, kMaxPath),
          text(record.function, kMaxName),
          text(record.symbol, kMaxName),
          text(record.reason, kMaxName)};
}

// Only the stacks that something refers to are loaded.
void keep_stack(const Records& records, trace::Ref ref, Process& process) {
  const auto record = records.get<trace::Stack>(ref);
  if (!record || process.stacks.contains(ref)) return;
  const std::string_view frames = records.frames(ref);
  RawStack& stack = process.stacks[ref];
  stack.frames.resize(std::min(frames.size() / sizeof(trace::Frame), kMaxFrames));
  stack.truncated = record->truncated != 0 || stack.frames.size() < record->count;
  frames.copy(reinterpret_cast<char*>(stack.frames.data()), stack.frames.size() * sizeof(trace::Frame));
}

std::optional<RawEvent> read_event(const Records& records, trace::Ref ref, Process& process) {
  const auto event = records.get<trace::Event>(ref);
  if (!event) return std::nullopt;
  keep_stack(records, event->stack, process);
  keep_stack(records, event->thread.created_at, process);
  return RawEvent{*event, std::string(records.text(event->function, kMaxName))};
}

std::shared_ptr<const RawGpuFailure> read_gpu_failure(const Records& records, const trace::Finding& record,
                                                      Process& process) {
  if ((record.status_name | record.kernel | record.device_architecture | record.holders) == 0) return nullptr;
  RawGpuFailure failure{std::string(records.text(record.status_name, kMaxName)),
                        std::string(records.text(record.kernel, kMaxPath)),
                        std::string(records.text(record.device_architecture, kMaxName))};
  if (const auto holders = records.get<trace::Holders>(record.holders)) {
    failure.live_bytes = holders->live_bytes;
    for (const trace::Holders::Holder& holder : holders->largest) {
      if (auto event = read_event(records, holder.event, process))
        failure.holders.push_back({std::move(*event), holder.blocks, holder.bytes});
    }
  }
  return std::make_shared<const RawGpuFailure>(std::move(failure));
}

RawFinding read_finding(const Records& records, const trace::Finding& record, Process& process) {
  RawFinding finding{record, std::string(records.text(record.allocator, kMaxName))};
  // A severity that a later writer added must neither hide the finding nor fail the run.
  if (record.severity > trace::Severity::Note) finding.record.severity = trace::Severity::Warning;
  for (const trace::Ref ref : record.events) {
    if (auto event = read_event(records, ref, process)) finding.events.push_back(std::move(*event));
  }
  finding.gpu_failure = read_gpu_failure(records, record, process);
  finding.bytes_now = records.text(record.bytes_now, trace::Finding::kShownBytes);
  finding.bytes_before = records.text(record.bytes_before, trace::Finding::kShownBytes);
  return finding;
}

void read_modules(const Records& records, Process& process) {
  records.for_each<trace::Module>([&](const trace::Module& module, trace::Ref) {
    if (module.id == 0 || module.id > kMaxModuleId) return;
    process.modules[module.id] = {std::string(records.text(module.path, kMaxPath)),
                                  std::string(records.text(module.build_id, kMaxName)),
                                  module.bias,
                                  module.file_size,
                                  module.modified_at,
                                  module.is_executable != 0};
  });
}

void read_rank(const Records& records, Process& process) {
  trace::Process& record = process.record;
  // Reports list the missing ranks, so a damaged number must not be believed.
  if (static_cast<uint32_t>(record.rank) >= kMaxRanks) record.rank = -1;
  if (record.world_size > kMaxRanks) record.world_size = 0;
  process.chosen_ranks = records.text(record.chosen_ranks, kMaxRankList);
  process.last_call = read_event(records, record.last_call, process);
  records.for_each<trace::LargestRequest>([&](const trace::LargestRequest& request, trace::Ref) {
    process.requests.push_back({request.caller, request.size});
    if (auto event = read_event(records, request.event, process))
      process.huge_requests.emplace(request.caller.bits, std::move(*event));
  });
  process.requests.shrink_to_fit();
  records.for_each<trace::HeapRanges>([&](const trace::HeapRanges& heap, trace::Ref) {
    std::copy_if(heap.ranges.begin(), heap.ranges.end(), std::back_inserter(process.heap_ranges),
                 [](const trace::HeapRanges::Range& range) { return range.start < range.end; });
  });
}

void read_gpu(const Records& records, Process& process) {
  RawGpu& gpu = process.gpu;
  const auto name = [&](trace::Ref ref) { return std::string(records.text(ref, kMaxName)); };
  records.for_each<trace::DeviceMemory>([&](const trace::DeviceMemory& memory, trace::Ref) {
    gpu.memory.push_back({memory, name(memory.runtime)});
  });
  records.for_each<trace::GpuFunction>([&](const trace::GpuFunction& function, trace::Ref ref) {
    gpu.functions[ref] = {function, name(function.name)};
  });
  records.for_each<trace::GpuThread>([&](const trace::GpuThread& thread, trace::Ref) {
    gpu.threads.push_back({thread, name(thread.last_failed_status_name)});
  });
  records.for_each<trace::GpuActivity>([&](const trace::GpuActivity& activity, trace::Ref) {
    gpu.activity = std::make_shared<const trace::GpuActivity>(activity);
    for (const auto& pauses : {activity.longest_waits, activity.longest_gaps}) {
      for (const trace::GpuActivity::Pause& pause : pauses) keep_stack(records, pause.stack, process);
    }
  });
}

void read_guards_and_snapshots(const Records& records, Process& process) {
  records.for_each<trace::GuardRule>([&](const trace::GuardRule& rule, trace::Ref) {
    if (process.guard_rules.size() < GuardRule::kMost)
      process.guard_rules.push_back({rule, std::string(records.text(rule.text, kMaxPath))});
  });
  records.for_each<trace::Snapshots>(
      [&](const trace::Snapshots& snapshots, trace::Ref) { process.snapshots = snapshots; });
  records.for_each<trace::SiteUse>([&](const trace::SiteUse& use, trace::Ref) {
    std::optional<RawEvent> event = read_event(records, use.event, process);
    if (use.event != 0 && !event) return;
    const std::string_view allocator = records.text(use.allocator, kMaxName);
    process.site_uses.push_back({use, std::string(allocator.empty() ? "heap" : allocator), std::move(event)});
  });
}

// A later search found its blocks freed, or pointed to.
bool is_withdrawn(const trace::Finding& finding) {
  return finding.kind == trace::Kind::Leak && finding.count == 0;
}

}  // namespace

Process read_process(const Records& records, const trace::Process& record) {
  Process process;
  read_invocation(records, record, process);
  process.record = record;
  process.heap_library = records.text(record.heap_library, kMaxPath);
  process.history = records.text(record.history, kMaxName);
  process.ending = ending_of(record.end, record.end_value, records.text(record.exec_target, kMaxPath));
  process.options = split_arguments(records.text(record.options, kMaxCommand));
  process.folder = records.text(record.folder, kMaxPath);
  read_modules(records, process);
  read_rank(records, process);
  read_gpu(records, process);
  read_guards_and_snapshots(records, process);
  records.for_each<trace::Thread>(
      [&](const trace::Thread& thread, trace::Ref) { process.threads.push_back(thread); });
  const LibraryHandoffs noise(records, process);
  records.for_each<trace::Finding>([&](const trace::Finding& finding, trace::Ref) {
    if (!noise.includes(finding) && !is_withdrawn(finding))
      process.findings.push_back(read_finding(records, finding, process));
  });
  records.for_each<trace::Hook>(
      [&](const trace::Hook& hook, trace::Ref) { process.hooks.push_back(read_hook(records, hook)); });
  return process;
}

Launch read_launch(const Records& records, const trace::Launch& record) {
  Launch launch;
  read_invocation(records, record, launch);
  launch.ending = ending_of(record.end, record.end_value);
  launch.is_launcher = record.is_launcher != 0;
  launch.only = records.text(record.only, kMaxRankList);
  return launch;
}

}  // namespace whofreed::report
