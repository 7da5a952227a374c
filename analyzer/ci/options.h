#pragma once

#include "analyzer/report_command.h"

namespace whofreed {

void add_rank_option(CLI::App& command, const std::string& help, Filters& filters);

// The filters, --fail-on and suppressions. A bad value or file throws std::runtime_error while they are
// parsed.
void add_ci_options(CLI::App& command, ReportOptions& options);

}  // namespace whofreed
