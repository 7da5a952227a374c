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
  std::string by;  // the watched function
  std::string on;  // the thread's name
  Fields finding;  // fields of the finding that the event belongs to
};

struct Expectations {
  std::filesystem::path source;
  std::vector<ExpectedFinding> findings;
  std::vector<Fields> pools;  // each with its name
  std::vector<Fields> processes;
  std::vector<Marker> markers;
  std::map<std::string, std::vector<std::string>> directives;

  [[nodiscard]] std::vector<std::string> all(const std::string& directive) const;
  // Their values, each after a space.
  [[nodiscard]] std::string joined(const std::string& directive) const;
};

// Leaves out what is marked `[NAME]` for another variant than `variant`. Throws for a comment that would
// otherwise be ignored by mistake.
Expectations read_expectations(const std::filesystem::path& source, const std::string& variant = "");

// The files of a folder, sorted.
std::vector<std::filesystem::path> sources_in(const std::filesystem::path& folder);

}  // namespace whofreed::e2e
