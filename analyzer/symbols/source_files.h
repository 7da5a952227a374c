#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace whofreed::report {

// Reads each source file once.
class SourceFiles {
 public:
  // A line without its indentation. Empty if the file is not at hand, or changed after `built_at` and so
  // may not be what was compiled.
  std::string line(const std::string& path, int number, uint64_t built_at);

 private:
  struct File {
    uint64_t modified_at = 0;
    std::vector<std::string> lines;
  };

  static File read(const std::string& path);

  std::map<std::string, File> files_;
};

}  // namespace whofreed::report
