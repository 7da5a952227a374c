#pragma once

#include <span>
#include <string>
#include <string_view>

namespace whofreed::pools {

// A file of the pools/ folder. It has one pool, named as the file is, and starts with a line that says what
// it is.
struct BuiltIn {
  std::string_view name;
  bool is_default;
  std::string_view text;
};

std::span<const BuiltIn> built_ins();

// Null if there is none.
const BuiltIn* find_built_in(std::string_view name);

// Completes a message about a name that is none.
std::string suggest_built_in(std::string_view wrong);

}  // namespace whofreed::pools
