// Which folder a process can record in.
#pragma once

#include <optional>

#include "common/fixed_text.h"
#include "common/trace_format.h"

namespace whofreed {

// In the run's folder or, if this process is denied that, in its user's spare one. Gives a descriptor, or -1.
// Needs the side stack.
int create_own_trace_file(Path& path);

// What keeps a program that is started now from recording in the run's folder, if anything. It will have no
// way to say so there itself. Needs little stack.
std::optional<trace::Gap> gap_of_new_program();

}  // namespace whofreed
