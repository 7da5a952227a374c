#pragma once

#include "analyzer/ci/choose.h"
#include "analyzer/coverage.h"
#include "analyzer/findings/finding.h"
#include "analyzer/gpu/use.h"
#include "analyzer/history/history.h"
#include "analyzer/jobs/job.h"
#include "analyzer/live_memory.h"
#include "analyzer/pool_use.h"
#include "analyzer/report_options.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// All that a format needs. The findings point into the trace and the symbolizer, so it stays where it is.
class Report {
 public:
  Report(Trace trace, const ReportOptions& options);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }
  [[nodiscard]] const GpuUse& gpu() const { return gpu_; }
  // Grouped and ranked.
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] const Coverage& coverage() const { return coverage_; }
  [[nodiscard]] const std::vector<PoolUse>& pools() const { return pools_; }
  [[nodiscard]] const std::vector<GuardUse>& guards() const { return guards_; }
  [[nodiscard]] const LiveMemory& live_memory() const { return live_memory_; }
  [[nodiscard]] const History& history() const { return history_; }
  // Sentences on trace files and binaries that could not be used whole, and on options that missed their aim.
  [[nodiscard]] std::vector<std::string> notices() const;
  [[nodiscard]] size_t count(trace::Severity severity) const;
  [[nodiscard]] const Hidden& hidden() const { return hidden_; }
  [[nodiscard]] const FailOn& fail_on() const { return fail_on_; }
  // How many findings fail the run.
  [[nodiscard]] size_t failures() const;
  [[nodiscard]] Verdict verdict() const { return verdict_on(count(trace::Severity::Error)); }
  // The same with failures in place of errors: what the exit status tells.
  [[nodiscard]] Verdict outcome() const { return verdict_on(failures()); }
  // For what needs more stacks than those of the findings: a pack, a timeline.
  Symbolizer& symbolizer() { return symbolizer_; }

 private:
  [[nodiscard]] Verdict verdict_on(size_t errors) const;

  Trace trace_;
  Symbolizer symbolizer_;
  std::vector<Job> jobs_;
  FailOn fail_on_;
  std::vector<std::string> option_notices_;
  Hidden hidden_;
  std::vector<Finding> findings_;
  std::vector<PoolUse> pools_;
  GpuUse gpu_;
  std::vector<GuardUse> guards_;
  LiveMemory live_memory_;
  Coverage coverage_;
  History history_;
};

}  // namespace whofreed::report
