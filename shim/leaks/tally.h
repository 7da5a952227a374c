#pragma once

#include "shim/leaks/block_index.h"
#include "shim/leaks/mpi_handles.h"

namespace whofreed::leaks {

// Makes the trace's findings those of this search: one for each site, direct leaks apart from indirect ones.
// Needs the lock and the side stack.
void record_leaks(const BlockIndex& blocks, const UnfreedHandles& handles, trace::Moment moment);

}  // namespace whofreed::leaks
