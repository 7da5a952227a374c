#pragma once

#include <vector>

#include "analyzer/findings/finding.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// Sets Finding::gpu for each failed GPU call, and for each crash of a process that has made GPU calls.
void add_gpu_context(std::vector<Finding>& findings, Symbolizer& symbolizer);

}  // namespace whofreed::report
