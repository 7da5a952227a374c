#pragma once

#include <cstdio>
#include <span>

#include "analyzer/report.h"

namespace whofreed::report {

// Less than 100 MB, which Perfetto opens in a browser.
inline constexpr size_t kTimelineBudget = 500'000;

// Writes about `budget` items at most. Returns sentences on what is thinned or missing.
std::vector<std::string> write_timeline(const Report& report, std::span<const Process* const> processes,
                                        const SymbolSearch& search, size_t budget, std::FILE* out);

}  // namespace whofreed::report
