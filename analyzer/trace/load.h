#pragma once

#include <filesystem>
#include <vector>

#include "analyzer/report_options.h"
#include "analyzer/trace/find_files.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

// Reads trace files, folders of them, and packs. A bad file among good ones becomes a file problem; if there
// is nothing to report on, this throws std::runtime_error with one line for the user.
Trace load_trace(const std::vector<std::filesystem::path>& paths, const TraceSelection& selection);

Trace read_trace(const TraceFiles& found, const TraceSelection& selection);

}  // namespace whofreed::report
