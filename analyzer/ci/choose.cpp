#include "analyzer/ci/choose.h"

#include <fmt/core.h>

#include <utility>

#include "analyzer/findings/fingerprint.h"
#include "analyzer/findings/group.h"
#include "analyzer/trace/ownership.h"
#include "common/pools/text.h"
#include "common/rank.h"

namespace whofreed::report {
namespace {

bool passes(const Process& process, const Filters& filters) {
  return filters.ranks.empty() || (process.has_rank() && RankList(filters.ranks).contains(process.rank()));
}

bool is_thread(const std::string& wanted, uint32_t id, const std::string& name) {
  return wanted == std::to_string(id) || wanted == name || pools::matches_glob(wanted, name);
}

bool passes(const Finding& occurrence, const Filters& filters) {
  const auto is_on_rank = [&](const Process* process) { return passes(*process, filters); };
  const auto is_by_thread = [&](const Event& event) {
    return std::any_of(filters.threads.begin(), filters.threads.end(), [&](const std::string& wanted) {
      return is_thread(wanted, event.thread.id, event.thread.name);
    });
  };
  return (filters.kinds.empty() || filters.kinds.contains(occurrence.facts.kind)) &&
         std::any_of(occurrence.processes.begin(), occurrence.processes.end(), is_on_rank) &&
         (filters.threads.empty() ||
          std::any_of(occurrence.events.begin(), occurrence.events.end(), is_by_thread));
}

struct BugCount {
  size_t all = 0;
  size_t errors = 0;
};

// `total` is how many numbers there are.
BugCount count_bugs(const std::vector<Finding>& occurrences, size_t total) {
  BugCount count;
  std::vector<bool> seen(total);
  for (const Finding& occurrence : occurrences) {
    if (seen[occurrence.bug]) continue;
    seen[occurrence.bug] = true;
    ++count.all;
    if (occurrence.facts.severity == trace::Severity::Error) ++count.errors;
  }
  return count;
}

bool has_thread(const Process& process, const std::string& wanted) {
  const auto is_wanted = [&](const trace::ThreadIdentity& thread) {
    return is_thread(wanted, thread.id, thread_name(thread));
  };
  for (const RawFinding& finding : process.findings) {
    for (const RawEvent& event : finding.events) {
      if (is_wanted(event.record.thread)) return true;
    }
  }
  return std::any_of(process.threads.begin(), process.threads.end(),
                     [&](const trace::Thread& thread) { return is_wanted(thread.identity); });
}

}  // namespace

std::vector<Finding> choose_bugs(std::vector<Finding> occurrences, const ReportOptions& options,
                                 Hidden& hidden) {
  const std::vector<uint64_t> fingerprints = fingerprints_of(number_bugs(occurrences));
  hidden.suppressions = suppress(occurrences, options.suppressions);
  const BugCount unsuppressed = count_bugs(occurrences, fingerprints.size());
  std::erase_if(occurrences, [&](const Finding& each) { return !passes(each, options.filters); });
  const BugCount shown = count_bugs(occurrences, fingerprints.size());
  hidden.suppressed = fingerprints.size() - unsuppressed.all;
  hidden.filtered = unsuppressed.all - shown.all;
  hidden.filtered_errors = unsuppressed.errors - shown.errors;

  std::vector<Finding> bugs = group_findings(std::move(occurrences));
  for (Finding& bug : bugs) bug.fingerprint = fmt::format("{:016x}", fingerprints[bug.bug]);
  return bugs;
}

std::vector<const Process*> choose_processes(const Trace& trace, const Filters& filters) {
  std::vector<const Process*> chosen;
  for (const Process& process : trace.processes) {
    if (passes(process, filters)) chosen.push_back(&process);
  }
  return chosen;
}

std::vector<std::string> idle_option_notices(const Trace& trace, const ReportOptions& options) {
  const auto any_process = [&](auto test) {
    return std::any_of(trace.processes.begin(), trace.processes.end(), test);
  };
  const Filters& filters = options.filters;
  std::vector<std::string> notices;
  if (!filters.ranks.empty() && choose_processes(trace, filters).empty())
    notices.push_back(fmt::format("--rank {} matches no process of this trace", filters.ranks));
  for (const std::string& thread : filters.threads) {
    if (!any_process([&](const Process& process) { return has_thread(process, thread); }))
      notices.push_back(fmt::format("--thread {} matches no thread of this trace", thread));
  }
  if ((options.fail_on.kinds.contains(trace::Kind::Leak) || filters.kinds.contains(trace::Kind::Leak)) &&
      !any_process([](const Process& process) { return process.record.leaks != 0; })) {
    notices.emplace_back("leaks were not looked for: record with --leaks");
  }
  return notices;
}

}  // namespace whofreed::report
