#pragma once

#include "analyzer/command_line.h"

namespace whofreed {

void add_snapshot_command(CLI::App& app);

}  // namespace whofreed
