#pragma once

namespace whofreed {

// Calls `work` with the usual room for it and for its threads, whatever `ulimit -s` says. That limit is meant
// for the program, and may be one that cannot be raised. `work` must not throw.
int call_with_large_stacks(int (*work)(int, char**), int argc, char** argv);

}  // namespace whofreed
