#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace whofreed::report {

// Each with its distance from what was wanted.
using RankedNames = std::set<std::pair<size_t, std::string>>;

// The two steps of near_names.
RankedNames rank_names(std::string_view wanted, const std::string& module_path);
std::vector<std::string> nearest_of(const RankedNames& ranked);

// Up to five functions of the modules that a description may have meant by `wanted`, the nearest first.
// They are source names, or symbols if `wanted` is a mangled one. Unreadable modules are skipped.
std::vector<std::string> near_names(std::string_view wanted, const std::vector<std::string>& module_paths);

}  // namespace whofreed::report
