#pragma once

#include "analyzer/command_line.h"

namespace whofreed {

// `whofreed history` and `whofreed timeline`.
void add_history_commands(CLI::App& app, int& status);

}  // namespace whofreed
