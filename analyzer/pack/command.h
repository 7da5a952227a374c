#pragma once

#include "analyzer/command_line.h"

namespace whofreed {

void add_pack_command(CLI::App& app);

}  // namespace whofreed
