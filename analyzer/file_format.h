#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace whofreed::report {

// Throws std::runtime_error, which completes "<file> ...", unless the two versions are the same.
inline void require_format(std::string_view kind, uint32_t found, uint32_t known) {
  if (found == known) return;
  throw std::runtime_error(fmt::format("has {} format {}, but this whofreed reads format {}{}", kind, found,
                                       known, found > known ? "; use a newer whofreed" : ""));
}

}  // namespace whofreed::report
