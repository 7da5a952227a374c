// A stack as Valgrind would have seen it, which is what suppressions are written against.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

struct Caller {
  // All that it may be called, first what Valgrind prints; "???" if unknown.
  std::vector<std::string> functions;
  std::vector<std::string> objects;
  const Frame* frame = nullptr;  // null for the watched function
  bool is_optional = false;      // Valgrind may have no such frame
};

class Contexts {
 public:
  // Innermost first, beginning with the watched function.
  std::vector<Caller> of(const Event& event);

 private:
  const std::vector<std::string>& paths_of(const std::string& module);

  std::map<std::string, std::vector<std::string>> paths_;
};

}  // namespace whofreed::report
