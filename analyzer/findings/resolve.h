#pragma once

#include <vector>

#include "analyzer/findings/finding.h"
#include "analyzer/report_options.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

Event resolve_event(const RawEvent& raw, const Process& process, Symbolizer& symbolizer);

// Adds a Finding for each recorded one that the report wants. The crashes of `dragged_down` are not wanted.
void resolve_findings(const Trace& trace, Symbolizer& symbolizer, CrossThread cross_thread,
                      const std::set<const Process*>& dragged_down, std::vector<Finding>& findings);

}  // namespace whofreed::report
