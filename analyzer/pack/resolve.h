#pragma once

#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// Asks the symbolizer all that a default report does not, but another command or other options may.
void look_up_the_rest(const Trace& trace, Symbolizer& symbolizer);

}  // namespace whofreed::report
