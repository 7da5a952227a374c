#pragma once

#include <filesystem>
#include <vector>

#include "analyzer/report_options.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

// Reads trace files, and folders of them. A bad file among good ones becomes a file problem; if there is
// nothing to report on, this throws std::runtime_error with one line for the user.
Trace load_trace(const std::vector<std::filesystem::path>& paths, const TraceSelection& selection);

}  // namespace whofreed::report
