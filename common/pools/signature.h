#pragma once

#include "common/pools/description.h"

namespace whofreed::pools {

// Reads "name(word, ...) -> status". Returns what is wrong, or nothing.
std::string parse_signature(std::string_view text, trace::PoolRole role, Signature& signature);

}  // namespace whofreed::pools
