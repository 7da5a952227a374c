#pragma once

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Whether this is about what a runtime does for itself, such as freeing a thread's start block.
bool is_runtime_habit(const Finding& finding);

}  // namespace whofreed::report
