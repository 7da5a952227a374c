#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace whofreed::report {

// Up to five functions of the modules that a description may have meant by `wanted`, the nearest first.
// They are source names, or symbols if `wanted` is a mangled one. Unreadable modules are skipped.
std::vector<std::string> near_names(std::string_view wanted, const std::vector<std::string>& module_paths);

}  // namespace whofreed::report
