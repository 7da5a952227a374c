// Looks for damage in every live block and every quarantine.
#pragma once

#include "common/trace_format.h"

namespace whofreed {

// Other threads may go on, but their frees wait.
void check_all_blocks(trace::Moment moment);

// In the checker. The program's frees wait only while something suspect is looked at again.
void check_blocks_of_running_program();

}  // namespace whofreed
