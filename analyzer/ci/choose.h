// From occurrences to the bugs that a report shows, and a count of what it does not.
#pragma once

#include <vector>

#include "analyzer/report_options.h"
#include "analyzer/suppressions/suppress.h"

namespace whofreed::report {

struct Hidden {
  std::vector<SuppressionUse> suppressions;  // of every entry that could have hidden something
  // Bugs that are not shown at all.
  size_t suppressed = 0;
  size_t filtered = 0;
  size_t filtered_errors = 0;
};

// Grouped and with fingerprints, but not ranked.
std::vector<Finding> choose_bugs(std::vector<Finding> occurrences, const ReportOptions& options,
                                 Hidden& hidden);

std::vector<const Process*> choose_processes(const Trace& trace, const Filters& filters);

// Sentences on options that this trace gives nothing to work on.
std::vector<std::string> idle_option_notices(const Trace& trace, const ReportOptions& options);

}  // namespace whofreed::report
