#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace whofreed::report {

// Each with its distance from what was wanted.
using RankedNames = std::set<std::pair<size_t, std::string>>;

// Finds the functions of a module that a description may have meant. An unreadable module has none.
class NameSearch {
 public:
  explicit NameSearch(std::string module_path) : module_path_(std::move(module_path)) {}

  // Up to five source names, or symbols if `wanted` is a mangled one.
  RankedNames near(std::string_view wanted);

 private:
  struct Function {
    std::string symbol;
    std::string source_name;
    std::string compared_name;
  };

  std::string module_path_;
  std::optional<std::vector<Function>> functions_;  // read for the first search
};

// Up to five, the nearest first.
std::vector<std::string> nearest_of(const RankedNames& ranked);

}  // namespace whofreed::report
