// Names for bugs that outlast a rebuild: made of functions and file names, never of lines, folders or
// addresses.
#pragma once

#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// One for each of `bugs`. They are all those of the run, so that hiding one does not rename another.
std::vector<uint64_t> fingerprints_of(const std::vector<const Finding*>& bugs);

}  // namespace whofreed::report
