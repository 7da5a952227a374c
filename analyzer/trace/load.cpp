#include "analyzer/trace/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "analyzer/progress.h"
#include "analyzer/prose.h"
#include "analyzer/regular_file.h"
#include "analyzer/trace/endings.h"
#include "analyzer/trace/family.h"
#include "analyzer/trace/parse.h"

namespace whofreed::report {
namespace {

namespace fs = std::filesystem;

constexpr size_t kRunsListed = 10;

// Folders that were gathered from several nodes may lie this far below the one that was named.
constexpr int kMaxNesting = 2;

// Those of the folder itself or, if it has none, of the folders below.
bool add_files(const fs::path& folder, int nesting, std::set<fs::path>& files,
               std::vector<std::string>& problems) {
  bool found = false;
  std::vector<fs::path> below;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == trace::kFileSuffix) {
      files.insert(entry.path());
      found = true;
    } else if (std::error_code ignored; nesting < kMaxNesting && entry.is_directory(ignored)) {
      below.push_back(entry.path());
    }
  }
  if (error) problems.push_back(fmt::format("{} cannot be read: {}", folder.string(), error.message()));
  if (found || error) return true;
  for (const fs::path& subfolder : below) found |= add_files(subfolder, nesting + 1, files, problems);
  return found;
}

// Each file once, however often it was named.
std::set<fs::path> find_files(const std::vector<fs::path>& paths, std::vector<std::string>& problems) {
  std::set<fs::path> files;
  for (const fs::path& given : paths) {
    std::error_code error;
    const fs::path path = fs::canonical(given, error);
    if (error) throw std::runtime_error(fmt::format("cannot read {}: {}", given.string(), error.message()));
    if (!fs::is_directory(path)) {
      files.insert(path);
    } else if (!add_files(path, 0, files, problems)) {
      problems.push_back(fmt::format("{} holds no trace files (*{})", path.string(), trace::kFileSuffix));
    }
  }
  return files;
}

FileContents read_file(const fs::path& path) {
  const RegularFile file(path);
  // The first header stays in force, since a running process moves `used` on while the rest is read.
  const std::string start = file.read(sizeof(trace::Header));
  const auto header = parse_header(start);
  if (!header) return parse_file(start);
  return parse_file(file.read(std::min(header->used, trace::kMaxFileSize)).replace(0, start.size(), start));
}

const Invocation* author_of(const FileContents& contents) {
  if (contents.process) return &*contents.process;
  return contents.launch ? &*contents.launch : nullptr;
}

bool is_selected(const Invocation& author, const TraceSelection& selection) {
  return (selection.launch.empty() || author.launch == selection.launch) &&
         (selection.run.empty() || author.run == selection.run);
}

void check_runs(const std::set<std::string>& runs, const TraceSelection& selection) {
  const std::string list = join_some({runs.begin(), runs.end()}, kRunsListed);
  if (!selection.run.empty() && !runs.contains(selection.run)) {
    throw std::runtime_error(
        fmt::format("the trace holds no run '{}'{}{}", selection.run, runs.empty() ? "" : ", only ", list));
  }
  if (runs.size() > 1 && selection.run.empty() && selection.launch.empty() && !selection.all_runs) {
    throw std::runtime_error(
        fmt::format("the trace holds {} runs ({}); choose one with --run ID, or merge them with --all-runs",
                    runs.size(), list));
  }
}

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

}  // namespace

Trace load_trace(const std::vector<fs::path>& paths, const TraceSelection& selection) {
  Trace trace{.is_one_launch = !selection.launch.empty()};
  std::set<std::string> runs;
  bool any_trace = false;
  const std::set<fs::path> files = find_files(paths, trace.file_problems);
  Progress progress("reading files", files.size());
  for (const fs::path& path : files) {
    progress.step();
    FileContents contents;
    try {
      contents = read_file(path);
      any_trace = true;
    } catch (const std::runtime_error& error) {
      contents.problem = error.what();
    }
    if (const Invocation* author = author_of(contents)) {
      if (!author->run.empty()) runs.insert(author->run);
      if (!is_selected(*author, selection)) continue;
    }
    if (!contents.problem.empty()) trace.file_problems.push_back(path.string() + ' ' + contents.problem);
    if (contents.process) trace.processes.push_back(std::move(*contents.process));
    if (contents.launch) trace.launches.push_back(std::move(*contents.launch));
  }
  if (!any_trace) {
    throw std::runtime_error(trace.file_problems.empty() ? "no trace was named"
                                                         : trace.file_problems.front());
  }
  check_runs(runs, selection);
  drop_copies(trace.processes);
  std::stable_sort(trace.processes.begin(), trace.processes.end(), [](const Process& a, const Process& b) {
    return a.record.started_at < b.record.started_at;
  });
  inherit_ranks(trace);
  settle_endings(trace);
  return trace;
}

}  // namespace whofreed::report
