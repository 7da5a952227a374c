#include "analyzer/trace/parse.h"

#include <fmt/core.h>

#include <stdexcept>

#include "analyzer/trace/records.h"

namespace whofreed::report {
namespace {

// Many records can refer to one text or stack, so without limits a small file could fill the memory.
constexpr size_t kMaxName = 256;
constexpr size_t kMaxPath = 4096;
constexpr size_t kMaxCommand = size_t{2} << 20;
constexpr size_t kMaxFrames = 4096;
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
    case trace::End::Exec:
      return {Ending::How::Exec, 0, std::string(target)};
    default:
      return {};
  }
}

RawStack read_stack(const trace::Stack& record, std::string_view tail) {
  RawStack stack;
  stack.frames.resize(std::min({size_t{record.count}, tail.size() / sizeof(trace::Frame), kMaxFrames}));
  stack.truncated = record.truncated != 0 || stack.frames.size() < record.count;
  tail.copy(reinterpret_cast<char*>(stack.frames.data()), stack.frames.size() * sizeof(trace::Frame));
  return stack;
}

RawFinding read_finding(const Records& records, const trace::Finding& record) {
  RawFinding finding{record, std::string(records.text(record.allocator, kMaxName))};
  // A severity that a later writer added must neither hide the finding nor fail the run.
  if (record.severity > trace::Severity::Note) finding.record.severity = trace::Severity::Warning;
  for (const trace::Ref ref : record.events) {
    if (const auto event = records.get<trace::Event>(ref)) {
      finding.events.push_back({*event, std::string(records.text(event->function, kMaxName))});
    }
  }
  return finding;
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

Process read_process(const Records& records, const trace::Process& record) {
  Process process;
  read_invocation(records, record, process);
  process.record = record;
  process.heap_library = records.text(record.heap_library, kMaxPath);
  process.ending = ending_of(record.end, record.end_value, records.text(record.exec_target, kMaxPath));
  records.for_each<trace::Module>([&](const trace::Module& module, trace::Ref) {
    if (module.id == 0 || module.id > kMaxModuleId) return;
    process.modules[module.id] = {std::string(records.text(module.path, kMaxPath)),
                                  std::string(records.text(module.build_id, kMaxName)),
                                  module.bias,
                                  module.file_size,
                                  module.modified_at,
                                  module.is_executable != 0};
  });
  records.for_each<trace::Stack>([&](const trace::Stack& stack, trace::Ref ref) {
    process.stacks[ref] = read_stack(stack, records.tail<trace::Stack>(ref));
  });
  records.for_each<trace::Thread>(
      [&](const trace::Thread& thread, trace::Ref) { process.threads.push_back(thread); });
  records.for_each<trace::Finding>([&](const trace::Finding& finding, trace::Ref) {
    process.findings.push_back(read_finding(records, finding));
  });
  records.for_each<trace::Hook>(
      [&](const trace::Hook& hook, trace::Ref) { process.hooks.push_back(read_hook(records, hook)); });
  return process;
}

template <typename T>
std::optional<T> first(const Records& records) {
  std::optional<T> found;
  records.for_each<T>([&](const T& record, trace::Ref) {
    if (!found) found = record;
  });
  return found;
}

}  // namespace

std::optional<trace::Header> parse_header(std::string_view bytes) {
  trace::Header header;
  const std::string_view start = bytes.substr(0, sizeof(header));
  if (start.find_first_not_of('\0') == std::string_view::npos) return std::nullopt;
  const std::string_view magic(trace::kMagic.data(), trace::kMagic.size());
  if (!magic.starts_with(start.substr(0, magic.size()))) throw std::runtime_error("is not a whofreed trace");
  if (start.size() < sizeof(header)) return std::nullopt;
  std::memcpy(&header, start.data(), sizeof(header));
  if (header.version != trace::kVersion) {
    throw std::runtime_error(fmt::format("has trace format {}, but this whofreed reads format {}{}",
                                         header.version, trace::kVersion,
                                         header.version > trace::kVersion ? "; use a newer whofreed" : ""));
  }
  return header;
}

FileContents parse_file(std::string_view bytes) {
  const auto header = parse_header(bytes);
  if (!header) return {.problem = "was cut off before its first record"};
  const Records records(bytes.substr(0, std::min(header->used, trace::kMaxFileSize)));

  FileContents contents;
  const auto process = first<trace::Process>(records);
  // Evidence is worth showing even if the record that says whose it is was lost.
  if (process || first<trace::Finding>(records)) {
    contents.process = read_process(records, process.value_or(trace::Process{}));
    contents.process->header = *header;
  }
  if (const auto launch = first<trace::Launch>(records)) {
    read_invocation(records, *launch, contents.launch.emplace());
    contents.launch->ending = ending_of(launch->end, launch->end_value);
  }

  if (bytes.size() < header->used) {
    contents.problem = fmt::format("was cut off after {} of {} bytes", bytes.size(), header->used);
  } else if (records.end() < header->used) {
    contents.problem = fmt::format("is damaged from byte {} of {}", records.end(), header->used);
  } else if (!process && !contents.launch) {
    contents.problem = "was cut off before it named its process";
  }
  return contents;
}

}  // namespace whofreed::report
