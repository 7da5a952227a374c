#include "analyzer/report.h"

#include "analyzer/findings/follow_ons.h"
#include "analyzer/findings/gpu_context.h"
#include "analyzer/findings/group.h"
#include "analyzer/findings/other_ranks.h"
#include "analyzer/findings/rank.h"
#include "analyzer/findings/resolve.h"
#include "analyzer/findings/uneven_sizes.h"

namespace whofreed::report {

namespace {

std::vector<Finding> findings_of(const Trace& trace, const std::vector<Job>& jobs, Symbolizer& symbolizer,
                                 const ReportOptions& options) {
  std::vector<Finding> occurrences =
      resolve_findings(trace, symbolizer, options.cross_thread, dragged_down(jobs));
  for (Finding& note : find_uneven_sizes(trace, symbolizer)) occurrences.push_back(std::move(note));
  drop_follow_ons(occurrences);
  find_other_ranks(occurrences, trace);
  std::vector<Finding> bugs = group_findings(occurrences);
  add_gpu_context(bugs, symbolizer);
  rank_findings(bugs);
  return bugs;
}

}  // namespace

Report::Report(Trace trace, const ReportOptions& options)
    : trace_(std::move(trace)),
      jobs_(jobs_of(trace_, symbolizer_)),
      findings_(findings_of(trace_, jobs_, symbolizer_, options)),
      pools_(pool_use_of(trace_, symbolizer_)),
      gpu_(gpu_use_of(trace_, symbolizer_)),
      coverage_(coverage_of(trace_, jobs_)) {}

std::vector<std::string> Report::notices() const {
  std::vector<std::string> notices = trace_.file_problems;
  notices.insert(notices.end(), symbolizer_.problems().begin(), symbolizer_.problems().end());
  return notices;
}

size_t Report::count(trace::Severity severity) const {
  return static_cast<size_t>(std::count_if(findings_.begin(), findings_.end(), [&](const Finding& finding) {
    return finding.facts.severity == severity;
  }));
}

Verdict Report::verdict() const {
  if (count(trace::Severity::Error) > 0) return Verdict::Errors;
  return coverage_.unwatched_programs.empty() ? Verdict::Clean : Verdict::NotWatched;
}

}  // namespace whofreed::report
