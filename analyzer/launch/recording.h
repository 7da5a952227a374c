// Sets up this process's environment so that whatever it executes is recorded.
#pragma once

#include <map>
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

using Variables = std::map<std::string, std::string>;

Variables variables_starting_with(std::string_view prefix);

// Exports the flags over any variables that are set, and returns the options that result.
// Throws std::runtime_error for a bad flag or variable.
Options apply_flags(const RecordingFlags& flags);

// Names a new launch, makes its folder and exports both. Throws std::runtime_error.
Destination begin_launch(Options options);

// The same for a job's launcher, of whose descendants only the ranks are recorded.
Destination begin_job(Options options);

}  // namespace whofreed
