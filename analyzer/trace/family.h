#pragma once

#include "analyzer/trace/model.h"

namespace whofreed::report {

// Passes on what only MPI told a process of its rank: to its earlier images, and to its descendants.
// The processes must be in the order in which they started.
void inherit_ranks(Trace& trace);

}  // namespace whofreed::report
