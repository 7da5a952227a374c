// Decides which occurrences are the same bug. docs/findings.md gives the rules.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// Equal for occurrences of one bug, whatever their threads, processes and load addresses.
std::string bug_key(const Finding& finding);

// The code that the stack's call is down to: its own frames, up to the first that is no allocator wrapper.
std::string site_key(const Stack& stack);

// The one frame that names the site best; null for an empty stack.
const Frame* site_frame(const Stack& stack);

}  // namespace whofreed::report
