#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "analyzer/trace/trace_file.h"

namespace whofreed::report {

struct TraceFiles {
  std::vector<TraceFile> files;       // each once, however often it was named
  std::vector<std::string> problems;  // sentences
};

// The paths are files, folders and packs. Throws std::runtime_error with one line if one does not exist.
TraceFiles find_trace_files(const std::vector<std::filesystem::path>& paths);

// Those that the processes of these launches have left in spare folders, on this host.
TraceFiles find_spare_files(const std::set<std::string>& launches);

}  // namespace whofreed::report
