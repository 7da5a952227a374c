// Findings in words, for every format.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// `thread 2 "worker"`, and whose it is if it is not one of `process`.
std::string describe(const Thread& thread, const Process& process);

// The same for the thread of one of a finding's events, with its rank if that is another.
std::string describe_thread(const Finding& finding, const Event& event);

// For a block that went to another allocator, the function that it needs, if that is known.
std::string_view right_release(const Finding& finding);

// What happened, and between which threads.
std::string summary_of(const Finding& finding);

// What usually lies behind it, and what to do next.
std::string usual_cause(const Finding& finding);

}  // namespace whofreed::report
