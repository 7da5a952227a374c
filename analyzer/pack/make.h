#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analyzer/report_options.h"

namespace whofreed::report {

struct PackRequest : TraceRequest {
  std::string output;
  bool replace = false;
};

// What the user should know before passing it on.
struct PackContents {
  size_t processes = 0;
  size_t histories = 0;
  size_t binaries = 0;  // that gave symbols
  size_t source_lines = 0;
  bool has_block_bytes = false;
  std::vector<std::string> problems;  // sentences on what is missing from it
};

// Throws std::runtime_error with one line for the user, and then leaves no file.
PackContents make_pack(const PackRequest& request);

}  // namespace whofreed::report
