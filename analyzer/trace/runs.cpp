#include "analyzer/trace/runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

constexpr size_t kRunsListed = 10;

}  // namespace

void RunChoice::add(const FileContents& contents) {
  const Invocation* author = contents.author();
  if (author == nullptr || author->run.empty()) return;
  Start& start = runs_[author->run];
  if (contents.process) {
    start.first_process = std::min(start.first_process, contents.process->record.started_at);
  } else {
    start.launch_file = std::max(start.launch_file, author->file.modified_at());
  }
}

bool RunChoice::may_include(const FileContents& contents) const {
  const Invocation* author = contents.author();
  return author == nullptr || ((selection_.launch.empty() || author->launch == selection_.launch) &&
                               (selection_.run.empty() || author->run == selection_.run));
}

bool RunChoice::includes(const FileContents& contents) {
  const Invocation* author = contents.author();
  if (!selection_.latest || author == nullptr || runs_.size() <= 1) return may_include(contents);
  if (latest_.empty()) latest_ = latest_first().front();
  return author->run == latest_;
}

void RunChoice::check() const {
  const std::string list = join_some(latest_first(), kRunsListed);
  if (!selection_.run.empty() && !runs_.contains(selection_.run)) {
    throw std::runtime_error(
        fmt::format("the trace holds no run '{}'{}{}", selection_.run, runs_.empty() ? "" : ", only ", list));
  }
  if (runs_.size() > 1 && selection_.run.empty() && selection_.launch.empty() && !selection_.all_runs &&
      !selection_.latest) {
    throw std::runtime_error(
        fmt::format("the trace holds {} runs ({}), newest first; choose the newest with --latest or any "
                    "with --run ID, or merge them with --all-runs",
                    runs_.size(), list));
  }
}

std::vector<std::string> RunChoice::latest_first() const {
  std::vector<std::string> names;
  names.reserve(runs_.size());
  for (const auto& [name, start] : runs_) names.push_back(name);
  std::stable_sort(names.begin(), names.end(), [&](const std::string& a, const std::string& b) {
    return runs_.at(a).time() > runs_.at(b).time();
  });
  return names;
}

}  // namespace whofreed::report
