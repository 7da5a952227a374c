#include "analyzer/report.h"

#include "analyzer/findings/follow_ons.h"
#include "analyzer/findings/gpu_context.h"
#include "analyzer/findings/other_ranks.h"
#include "analyzer/findings/rank.h"
#include "analyzer/findings/rerun.h"
#include "analyzer/findings/resolve.h"
#include "analyzer/findings/uneven_sizes.h"

namespace whofreed::report {

namespace {

std::vector<Finding> findings_of(const Trace& trace, const std::vector<Job>& jobs, Symbolizer& symbolizer,
                                 const ReportOptions& options, Hidden& hidden) {
  std::vector<Finding> occurrences = find_uneven_sizes(trace, symbolizer);
  resolve_findings(trace, symbolizer, options.cross_thread, dragged_down(jobs), occurrences);
  drop_follow_ons(occurrences);
  find_other_ranks(occurrences, trace);
  std::vector<Finding> bugs = choose_bugs(std::move(occurrences), options, hidden);
  add_gpu_context(bugs, symbolizer);
  add_reruns(bugs, trace);
  rank_findings(bugs);
  return bugs;
}

}  // namespace

Report::Report(Trace trace, const ReportOptions& options)
    : trace_(std::move(trace)),
      symbolizer_(options.symbols),
      jobs_(jobs_of(trace_, symbolizer_)),
      fail_on_(options.fail_on),
      option_notices_(idle_option_notices(trace_, options)),
      findings_(findings_of(trace_, jobs_, symbolizer_, options, hidden_)),
      pools_(pool_use_of(trace_, symbolizer_)),
      gpu_(gpu_use_of(trace_, symbolizer_)),
      guards_(guard_use_of(trace_)),
      live_memory_(live_memory_of(choose_processes(trace_, options.filters), symbolizer_)),
      coverage_(coverage_of(trace_, jobs_, guards_)) {
  if (!options.reads_history) return;
  history_ = read_history(trace_, choose_processes(trace_, options.filters), findings_, symbolizer_);
  trace_.file_problems.insert(trace_.file_problems.end(), history_.problems.begin(), history_.problems.end());
}

std::vector<std::string> Report::notices() const {
  std::vector<std::string> notices = trace_.file_problems;
  notices.insert(notices.end(), symbolizer_.problems().begin(), symbolizer_.problems().end());
  for (std::string& notice : guard_notices(guards_)) notices.push_back(std::move(notice));
  notices.insert(notices.end(), option_notices_.begin(), option_notices_.end());
  return notices;
}

size_t Report::count(trace::Severity severity) const {
  return static_cast<size_t>(std::count_if(findings_.begin(), findings_.end(), [&](const Finding& finding) {
    return finding.facts.severity == severity;
  }));
}

size_t Report::failures() const {
  return static_cast<size_t>(std::count_if(findings_.begin(), findings_.end(), [&](const Finding& finding) {
    return fail_on_.covers(finding.facts);
  }));
}

Verdict Report::verdict_on(size_t errors) const {
  if (errors > 0) return Verdict::Errors;
  return coverage_.unwatched_programs.empty() ? Verdict::Clean : Verdict::NotWatched;
}

}  // namespace whofreed::report
