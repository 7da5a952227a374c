#pragma once

#include <functional>

#include "analyzer/trace/model.h"

namespace whofreed::report {

// Enough of the stacks in the process's history to have every frame, and every innermost frame with every
// function that it called. Throws std::runtime_error, which completes "<file> ...".
void for_each_history_stack(const Process& process,
                            const std::function<void(const std::string& function, const RawStack&)>& visit);

}  // namespace whofreed::report
