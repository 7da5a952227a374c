// Decides which occurrences are the same bug. docs/findings.md gives the rules.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

using Places = std::vector<const Frame*>;

// The two halves of what makes a bug: what went wrong, and for each call that matters, where it was made.
std::string nature_of(const Finding& finding);
std::vector<Places> places_of(const Finding& finding);

// Equal for occurrences of one bug, whatever their threads, processes and load addresses.
std::string bug_key(const Finding& finding);

// The code that the stack's call is down to: its own frames, up to the first that is no allocator wrapper.
std::string site_key(const Stack& stack);

// The one frame that names the site best; null for an empty stack.
const Frame* site_frame(const Stack& stack);

}  // namespace whofreed::report
