#pragma once

#include <vector>

#include "analyzer/findings/finding.h"
#include "analyzer/report_options.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// One Finding for each recorded one that the report wants, not yet grouped.
std::vector<Finding> resolve_findings(const Trace& trace, Symbolizer& symbolizer, CrossThread cross_thread);

}  // namespace whofreed::report
