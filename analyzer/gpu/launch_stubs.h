// nvcc and hipcc compile `kernel<<<...>>>` to a call of a stub, which calls the runtime.
#pragma once

#include <string>

#include "analyzer/symbols/frame.h"

namespace whofreed::report {

// The kernel whose stub is in the stack. Empty if there is none.
std::string kernel_launched_from(const Stack& stack);

}  // namespace whofreed::report
