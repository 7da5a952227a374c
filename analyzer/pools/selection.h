#pragma once

#include "common/pools/description.h"

namespace whofreed::report {

// What the values of --pools select, or without any, WHOFREED_POOLS. Throws std::runtime_error for a mistake.
pools::Descriptions select_pools(const std::vector<std::string>& flags);

}  // namespace whofreed::report
