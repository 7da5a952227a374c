#pragma once

#include <array>

#include "common/pools/description.h"

namespace whofreed::pools {

// In the order of trace::PoolRole.
inline constexpr std::array<std::string_view, 4> kRoleKeys{"alloc", "free", "realloc", "reset"};

// Appends the pools of a TOML text. Returns "file:line: cause" for the first mistake, or nothing.
std::string parse_pools(std::string_view text, std::string_view file, std::vector<Pool>& pools);

}  // namespace whofreed::pools
