// Sizes and durations as users write them.
#pragma once

#include <cstdint>
#include <string_view>

namespace whofreed {

// "512", "64K", "1GiB".
bool parse_size(std::string_view text, uint64_t& bytes);

// "30" or "30s", "250ms", "1.5m", "2h", "1d".
bool parse_duration(std::string_view text, uint64_t& nanoseconds);

}  // namespace whofreed
