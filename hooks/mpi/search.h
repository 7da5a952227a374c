#pragma once

#include "hooks/patch/runtime_symbols.h"

namespace whofreed {

// Patches the PMPI functions of a module that is an MPI library, or has one linked in. Calls from every
// language and from profiling tools end there.
void hook_mpi(const RuntimeSymbols& symbols);

}  // namespace whofreed
