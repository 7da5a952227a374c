#pragma once

#include <span>

#include "analyzer/pools/functions.h"

namespace whofreed::report {

// Descriptions in TOML for the functions that look most like pools' entry points. Empty if none do.
std::string draft_descriptions(std::span<const DefinedFunction> functions, size_t most_pools);

}  // namespace whofreed::report
