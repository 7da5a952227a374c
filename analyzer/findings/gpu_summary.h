// Failed GPU calls in words.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

inline constexpr size_t kKernelNameLimit = 120;

// "cudaErrorInvalidValue (1)", or "status 1" without a name.
std::string describe_status(int status, const std::string& name);

std::string gpu_error_summary(const Finding& finding);

// Further sentences for a crash that was in a GPU call or followed a failed one; otherwise nothing.
std::string gpu_crash_context(const Finding& finding);

// Empty for a crash that the GPU calls do not explain.
std::string gpu_cause(const Finding& finding);

}  // namespace whofreed::report
