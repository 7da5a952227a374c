// The first `limit` bytes of a compressed stream, or as many as it gives.
#pragma once

#include <string>
#include <string_view>

namespace whofreed::report {

std::string start_of_zlib(std::string_view stream, size_t limit);
std::string start_of_zstd(std::string_view stream, size_t limit);

}  // namespace whofreed::report
