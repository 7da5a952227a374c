#pragma once

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Whether this is a cross-thread free that a runtime makes for itself, such as of a thread's start block.
bool is_runtime_habit(const Finding& finding);

}  // namespace whofreed::report
