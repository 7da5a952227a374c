#pragma once

#include "common/destination.h"
#include "common/options.h"

namespace whofreed {

// Both are set by the first call in a program and inherited by its forked children.
extern Options options;
extern Destination destination;

}  // namespace whofreed
