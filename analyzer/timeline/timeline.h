#pragma once

#include <span>

#include "analyzer/output.h"
#include "analyzer/report.h"

namespace whofreed::report {

// Less than 100 MB, which Perfetto opens in a browser.
inline constexpr size_t kTimelineBudget = 500'000;

// Writes about `budget` items at most. Returns sentences on what is thinned or missing.
std::vector<std::string> write_timeline(Report& report, std::span<const Process* const> processes,
                                        size_t budget, Output& out);

}  // namespace whofreed::report
