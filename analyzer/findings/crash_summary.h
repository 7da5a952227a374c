// A crash in words, and what led up to it.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

std::string crash_summary(const Finding& finding);

// A further sentence for a cross-thread free that came shortly before its pool failed; otherwise nothing.
std::string before_crash(const Finding& finding);

}  // namespace whofreed::report
