// The command that catches a writer: the same launch, with the damaged block's site on protected pages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// For each finding on the heap that lacks its writer.
void add_reruns(std::vector<Finding>& bugs, const Trace& trace);

// One line for a shell. It begins with `cd` unless the folder is `current_folder`.
std::string command_line(const Rerun& rerun, std::string_view current_folder);

}  // namespace whofreed::report
