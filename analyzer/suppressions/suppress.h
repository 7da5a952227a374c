#pragma once

#include <vector>

#include "analyzer/findings/finding.h"
#include "analyzer/suppressions/suppression.h"

namespace whofreed::report {

// What one entry hid.
struct SuppressionUse {
  Suppression entry;
  size_t findings = 0;
  uint64_t count = 0;  // occurrences, or a leak's blocks
  uint64_t leaked_bytes = 0;
};

// Removes each occurrence that an entry matches, and counts it for the first such entry. Their bugs must have
// numbers.
std::vector<SuppressionUse> suppress(std::vector<Finding>& occurrences,
                                     const std::vector<Suppression>& entries);

}  // namespace whofreed::report
