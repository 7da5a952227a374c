#pragma once

#include "common/destination.h"
#include "common/options.h"

namespace whofreed {

// All are set by the first call in a program and inherited by its forked children.
extern Options options;
extern Destination destination;
extern Lineage lineage;

// In a job's launcher, or outside --ranks or --only: there is no trace, nothing is patched and every call is
// passed on, as a nested one that cannot report. The shim is there only for the process's descendants.
extern bool is_idle;

}  // namespace whofreed
