#pragma once

#include <string_view>

#include "common/options.h"

namespace whofreed {

// Sets the shim up on the first call in a program, which may come before any constructor, and again on the
// first in a forked child. Ends the process if its options are wrong.
void ensure_started();

// The same, and gives this thread its number if it has none: it was not started by pthread_create.
void ensure_attached();

// Says why, and ends the process.
void refuse_to_start(std::string_view problem, int status = kUsageStatus);

// Whether this is the child of a vfork, which shares the shim's memory with its parent and must leave it
// alone.
bool is_vfork_child();

// Whether this process began its launch, so that its descendants do not know the run yet.
bool is_first_in_launch();

}  // namespace whofreed
