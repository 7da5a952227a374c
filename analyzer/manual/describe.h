#pragma once

#include <string>
#include <vector>
#include "analyzer/command_line.h"

namespace whofreed {

// Answers `--print-manual` for the build, and `--complete WORD...` for a shell, from the definitions in
// `app`. False for any other arguments.
bool describe_if_asked(const CLI::App& app, const std::vector<std::string>& arguments);

}  // namespace whofreed
