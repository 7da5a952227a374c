#pragma once

#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Drops the occurrences that only repeat what a bad buffer already says: the damage that the call went on to
// do, and the note from when it was posted.
void drop_follow_ons(std::vector<Finding>& occurrences);

}  // namespace whofreed::report
