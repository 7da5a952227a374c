// Sentences on bytes that changed, and on instructions that touched what they should not.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

std::string overflow_summary(const Finding& finding);
std::string write_after_free_summary(const Finding& finding);
std::string access_summary(const Finding& finding);

// Which block a crash's address lies in or near, with a leading space; or nothing.
std::string fault_place(const Finding& finding);

}  // namespace whofreed::report
