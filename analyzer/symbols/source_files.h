#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "analyzer/symbols/frame.h"
#include "analyzer/symbols/search.h"

namespace whofreed::report {

// Finds the source of frames. It reads each file once, and only files that are named as source code is.
class SourceFiles {
 public:
  // What is known of the binary that a frame lies in.
  struct Build {
    uint64_t time = 0;            // a file that changed after this may not be what was compiled
    bool is_packed = false;       // so only the folders that the user names are read
    bool is_from_server = false;  // which may have the sources too
  };

  explicit SourceFiles(const SymbolSearch& search) : search_(search) {}

  // Maps the frame's file, and fills in its source unless it has that already or none is wanted.
  void complete(Frame& frame, const Build& build);

 private:
  struct File {
    uint64_t modified_at = 0;
    std::vector<std::string> lines;  // none if it is not at hand
  };

  bool map_path(std::string& path) const;
  const File& file_at(const std::string& path);
  const File& fetched(const Frame& frame);

  const SymbolSearch& search_;
  std::map<std::string, File> files_;                                  // by real path
  std::map<std::pair<std::string, std::string>, std::string> copies_;  // by build id and path
};

}  // namespace whofreed::report
