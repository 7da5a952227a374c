// A build is one way to link a program; README.md lists them.
#pragma once

#include <string_view>

#define SKIP_WITHOUT_TOOLKIT(build) \
  if (!has_toolkit(build)) GTEST_SKIP() << "the toolkit for the build '" << (build) << "' is not installed"

namespace whofreed::e2e {

inline constexpr bool kHasCuda = !std::string_view(CUDA_LIBRARIES).empty();
inline constexpr bool kHasHip = !std::string_view(HIP_HEADERS).empty();

inline bool is_hip(std::string_view build) { return build.ends_with("hip") || build == "hygon"; }

inline bool has_toolkit(std::string_view build) {
  return build == "unlinked" || (is_hip(build) ? kHasHip : kHasCuda);
}

}  // namespace whofreed::e2e
