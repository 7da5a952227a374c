#pragma once

#include <array>
#include <span>

#include "common/pools/description.h"

namespace whofreed::pools {

// A file of the pools/ folder, as embed.cpp writes it.
struct BuiltIn {
  std::string_view name;
  bool is_default;
  std::string_view text;                       // starts with a comment that says what the pool is
  std::array<std::string_view, 4> signatures;  // by role, each ending in a newline
  Handles handles;
  Inlining inlining;
  bool passes_foreign;
  bool is_heap;

  [[nodiscard]] Pool pool(bool was_asked_for) const;
};

std::span<const BuiltIn> built_ins();

// Null if there is none.
const BuiltIn* find_built_in(std::string_view name);

// Completes a message about a name that is none.
std::string suggest_built_in(std::string_view wrong);

}  // namespace whofreed::pools
