#include "analyzer/report.h"

#include "analyzer/findings/group.h"
#include "analyzer/findings/rank.h"
#include "analyzer/findings/resolve.h"

namespace whofreed::report {

Report::Report(Trace trace, const ReportOptions& options)
    : trace_(std::move(trace)),
      findings_(group_findings(resolve_findings(trace_, symbolizer_, options.cross_thread))),
      pools_(pool_use_of(trace_, symbolizer_)),
      coverage_(coverage_of(trace_)) {
  rank_findings(findings_);
}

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
