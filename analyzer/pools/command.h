#pragma once

#include "analyzer/command_line.h"

namespace whofreed {

// Adds `pools`, which lists descriptions, tries them on a binary, and drafts new ones.
void add_pools_command(CLI::App& app);

}  // namespace whofreed
