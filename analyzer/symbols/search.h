#pragma once

#include <string>
#include <vector>

namespace whofreed {

// The folder that was compiled as `from` is here at `to`.
struct SourceMapping {
  std::string from;
  std::string to;
};

// Where to look for binaries, debug files and sources, besides the places that the trace names.
struct SymbolSearch {
  std::vector<std::string> sysroots;
  std::vector<std::string> debug_folders;
  std::vector<SourceMapping> source_map;
  bool omit_source = false;
};

}  // namespace whofreed
