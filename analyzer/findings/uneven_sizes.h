#pragma once

#include <vector>

#include "analyzer/findings/finding.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// A note for each call instruction that asked for a huge block on some ranks and only tiny ones on others.
std::vector<Finding> find_uneven_sizes(const Trace& trace, Symbolizer& symbolizer);

}  // namespace whofreed::report
