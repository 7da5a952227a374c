#pragma once

#include <span>
#include <string>

#include "analyzer/manual/outline.h"

namespace whofreed::manual {

// What may stand in place of the last of `words`, the command's arguments up to the cursor. It is for the
// scripts in packaging/completion, and its first line is one of:
//   words      the further lines are the candidates
//   files
//   folders
//   pids
//   program N  another program's command line starts at words[N]
// For `--option=value`, all of these are about the value.
std::string completion(const Outline& outline, std::span<const std::string> words);

}  // namespace whofreed::manual
