#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

std::string leak_summary(const Finding& finding);

}  // namespace whofreed::report
