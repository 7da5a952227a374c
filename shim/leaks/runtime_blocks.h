// The blocks that the loader, MPI and an allocator library allocate for themselves. A user cannot free those,
// so they are no leaks.
#pragma once

#include "shim/ledger/block.h"
#include "shim/loader/modules.h"

namespace whofreed::leaks {

// For a site that allocates during a watched MPI call. Its stack may be too short to show that.
void note_site_inside_mpi(SiteId site);

// These need the lock.

// MPI's library, its plugins, and what it is built on. `module` may be null.
bool is_part_of_mpi(const Module* module);
bool is_mpis_block(Actor allocated);
bool is_runtimes_block(Actor allocated);

// The module that made the call at `site`; null if that is not known.
const Module* calling_module(SiteId site);

}  // namespace whofreed::leaks
