// Names for bugs that outlast a rebuild: made of functions and file names, never of lines, folders or
// addresses.
#pragma once

#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// `all` are the run's bugs before any was hidden, so that hiding one does not rename another. It may be
// `bugs`.
void add_fingerprints(std::vector<Finding>& bugs, const std::vector<Finding>& all);

}  // namespace whofreed::report
