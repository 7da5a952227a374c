// Which folder a process can record in.
#pragma once

#include "common/fixed_text.h"

namespace whofreed {

// In the run's folder or, if this process is denied that, in its user's spare one. Gives a descriptor, or -1.
// Needs the side stack.
int create_own_trace_file(Path& path);

// Notes what will keep a program that is started now from recording in the run's folder, where it will have
// no way to say so itself. `library` is the shim's path, or null. Needs little stack.
void foresee_new_program(const char* library);

}  // namespace whofreed
