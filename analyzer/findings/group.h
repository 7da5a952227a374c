#pragma once

#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Merges the occurrences of each bug. The bugs come in the order in which they first happened.
std::vector<Finding> group_findings(const std::vector<Finding>& occurrences);

}  // namespace whofreed::report
