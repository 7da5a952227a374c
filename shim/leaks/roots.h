// A root is any memory that is not known to be something else, so a mistake hides a leak and invents none.
#pragma once

#include "shim/leaks/marker.h"
#include "shim/leaks/stopped_threads.h"

namespace whofreed::leaks {

// False if some could not be read. Needs the lock and the side stack.
bool scan_roots(AddressSpace& space, const BlockIndex& blocks, const StoppedThreads& threads, Marker& marker);

}  // namespace whofreed::leaks
