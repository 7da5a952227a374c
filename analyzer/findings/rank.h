#pragma once

#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Puts grouped findings in the report's order, and fills in `standing`, `lead` and `related`.
void rank_findings(std::vector<Finding>& findings);

}  // namespace whofreed::report
