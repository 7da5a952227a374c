#pragma once

#include <filesystem>
#include <vector>

#include "analyzer/trace/trace_file.h"

namespace whofreed::report {

struct TraceFiles {
  std::vector<TraceFile> files;       // each once, however often it was named
  std::vector<std::string> problems;  // sentences
};

// The paths are files, folders and packs. Throws std::runtime_error with one line if one does not exist.
TraceFiles find_trace_files(const std::vector<std::filesystem::path>& paths);

}  // namespace whofreed::report
