// Sets up this process's environment so that whatever it executes is recorded.
#pragma once

#include <string>
#include <vector>

#include "common/destination.h"
#include "common/options.h"

namespace whofreed {

struct RecordingFlag {
  const OptionSpec* spec;
  std::string value;
};
using RecordingFlags = std::vector<RecordingFlag>;

// Exports the flags over any variables that are set, and returns the options that result.
// Throws std::runtime_error for a bad flag or variable.
Options apply_flags(const RecordingFlags& flags);

// Names a new launch, makes its folder and exports both. Throws std::runtime_error.
Destination begin_launch(Options options);

}  // namespace whofreed
