#pragma once

#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Marks the invalid frees whose pointer lies in the heap of another rank, and not in that of their own.
void find_other_ranks(std::vector<Finding>& occurrences, const Trace& trace);

}  // namespace whofreed::report
