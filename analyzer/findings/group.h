#pragma once

#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Puts the occurrences in the order in which they happened, and gives those of one bug the same number, from
// 0. Returns the first occurrence of each.
std::vector<const Finding*> number_bugs(std::vector<Finding>& occurrences);

// Merges the occurrences that have one number, and keeps their order.
std::vector<Finding> group_findings(std::vector<Finding> occurrences);

}  // namespace whofreed::report
