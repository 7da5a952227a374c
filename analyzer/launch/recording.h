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

// What becomes of an inherited launch, which would mix its processes into this one's report.
enum class Outer { Leave, StayIfJob };

// Names a new launch, makes its folder and exports both. Throws std::runtime_error.
Destination begin_launch(Options options, Outer outer);

// The same for a job's launcher, of whose descendants only the ranks are recorded.
Destination begin_job(Options options);

// Whatever ranks this process does not rank its descendants.
void hand_down_no_rank();

}  // namespace whofreed
