// In words: what an MPI call or a GPU copy was given, and what the ranks asked for.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// For an overflow or a use after free that has a buffer.
std::string buffer_summary(const Finding& finding);

std::string free_in_flight_summary(const Finding& finding);

std::string uneven_size_summary(const Finding& finding);

}  // namespace whofreed::report
