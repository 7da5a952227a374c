#include "analyzer/trace/load.h"

#include <algorithm>
#include <stdexcept>

#include "analyzer/progress.h"
#include "analyzer/trace/endings.h"
#include "analyzer/trace/family.h"
#include "analyzer/trace/parse.h"
#include "analyzer/trace/runs.h"

namespace whofreed::report {
namespace {

// Folders that were gathered twice, or from a shared disk, hold copies. The longest is the latest.
void drop_copies(std::vector<Process>& processes) {
  const auto identity = [](const Process& p) { return std::tie(p.record.started_at, p.pid, p.host, p.run); };
  std::map<decltype(identity(processes.front())), const Process*> longest;
  for (const Process& process : processes) {
    const Process*& best = longest[identity(process)];
    if (best == nullptr || std::pair(best->header.used, best->record.ended_at) <
                               std::pair(process.header.used, process.record.ended_at)) {
      best = &process;
    }
  }
  std::vector<bool> kept;
  kept.reserve(processes.size());
  for (const Process& process : processes)
    kept.push_back(process.record.started_at == 0 || longest[identity(process)] == &process);
  std::erase_if(processes, [&](const Process& process) { return !kept[&process - processes.data()]; });
}

void note_origin(const TraceFile& file, FileContents& contents) {
  if (contents.launch) contents.launch->file = file;
  if (!contents.process) return;
  contents.process->file = file;
  for (auto& [id, module] : contents.process->modules) module.packed = file.symbols.get();
}

// What files hold, as far as it may belong to the selection.
struct Reading {
  explicit Reading(const TraceSelection& wanted) : selection(wanted), choice(wanted) {}

  void add(const TraceFiles& found) {
    problems.insert(problems.end(), found.problems.begin(), found.problems.end());
    Progress progress("reading files", found.files.size());
    for (const TraceFile& file : found.files) {
      progress.step();
      if (!selection.earlier_files.contains(file.name) && (file.packed || names.insert(file.name).second))
        add(file);
    }
  }

  void add(const TraceFile& file) {
    FileContents contents;
    try {
      contents = parse_file(file.read());
      any_trace = true;
    } catch (const std::runtime_error& error) {
      contents.problem = error.what();
    }
    if (!contents.problem.empty()) contents.problem.insert(0, file.name + ' ');
    note_origin(file, contents);
    choice.add(contents);
    if (!choice.may_include(contents)) return;
    if (contents.author() != nullptr && !file.packed) unpacked_launches.insert(contents.author()->launch);
    files.push_back(std::move(contents));
  }

  const TraceSelection& selection;
  RunChoice choice;
  std::vector<FileContents> files;
  std::vector<std::string> problems;
  std::set<std::string> names;  // a spare folder may have been named too
  std::set<std::string> unpacked_launches;
  bool any_trace = false;
};

}  // namespace

Trace load_trace(const std::vector<std::filesystem::path>& paths, const TraceSelection& selection) {
  return read_trace(find_trace_files(paths), selection);
}

Trace read_trace(const TraceFiles& found, const TraceSelection& selection) {
  Reading reading(selection);
  reading.add(found);
  reading.add(find_spare_files(reading.unpacked_launches));
  Trace trace{.file_problems = std::move(reading.problems), .is_one_launch = !selection.launch.empty()};
  for (FileContents& contents : reading.files) {
    if (!reading.choice.includes(contents)) continue;
    if (!contents.problem.empty()) trace.file_problems.push_back(std::move(contents.problem));
    if (contents.process) trace.processes.push_back(std::move(*contents.process));
    if (contents.launch) trace.launches.push_back(std::move(*contents.launch));
  }
  if (!reading.any_trace) {
    throw std::runtime_error(trace.file_problems.empty() ? "no trace was named"
                                                         : trace.file_problems.front());
  }
  reading.choice.check();
  // A pack has them in another order than its folder.
  std::sort(trace.file_problems.begin(), trace.file_problems.end());
  drop_copies(trace.processes);
  std::stable_sort(trace.processes.begin(), trace.processes.end(), [](const Process& a, const Process& b) {
    return a.record.started_at < b.record.started_at;
  });
  inherit_ranks(trace);
  settle_endings(trace);
  return trace;
}

}  // namespace whofreed::report
