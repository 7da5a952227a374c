// What a test program's comments say about its report; ../README.md describes them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/e2e/harness/report.h"

namespace whofreed::e2e {

struct ExpectedFinding {
  Fields fields;  // with kind and severity
  size_t findings = 1;
};

struct Marker {
  std::string role;
  int line = 0;
  std::string in;  // part of the frame's function
  std::string by;  // the allocation function
  std::string on;  // the thread's name
};

struct Expectations {
  std::vector<ExpectedFinding> findings;
  std::vector<Fields> pools;  // each with its name
  std::vector<Marker> markers;
  std::map<std::string, std::vector<std::string>> directives;

  [[nodiscard]] std::vector<std::string> all(const std::string& directive) const;
};

// Throws for a comment that would otherwise be ignored by mistake.
Expectations read_expectations(const std::filesystem::path& source);

}  // namespace whofreed::e2e
