// What the shim asks of the hooks, which define these.
#pragma once

namespace whofreed {

// Once, when the first trace is open. Needs the lock and the side stack. Ends the process on a bad
// description, if it is the first of its launch.
void load_pool_descriptions();

// Hooks the pools, MPI and GPU runtimes in modules that have been loaded since the last call. The loader
// allocates after it has mapped a library and before any of its code runs, so calling this at each of its
// allocations is in time.
void watch_new_modules();

}  // namespace whofreed
