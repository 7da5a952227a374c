// What was and was not watched, so that "no findings" differs from "saw nothing".
#pragma once

#include <string>
#include <vector>

#include "analyzer/guard_use.h"
#include "analyzer/jobs/job.h"

namespace whofreed::report {

enum class Shortfall { Unwatched, LostErrors, UnrecordedChildren, MissingRanks };

// What a report says in place of "no errors".
std::string_view headline_of(Shortfall shortfall);

// All in sentences without a full stop.
struct Coverage {
  std::vector<std::string> unwatched_programs;  // if there is one, the run is not clean
  Shortfall shortfall = Shortfall::Unwatched;   // what they are about
  std::vector<std::string> watched;
  std::vector<std::string> not_watched;
};

Coverage coverage_of(const Trace& trace, const std::vector<Job>& jobs, const std::vector<GuardUse>& guards);

// "./app"
std::string program_name(const Invocation& process);

// "./app (pid 4711)"
std::string describe(const Invocation& process);

}  // namespace whofreed::report
