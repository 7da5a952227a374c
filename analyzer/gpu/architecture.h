// Which device code runs on which GPU.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace whofreed::report {

// As compilers name them: "sm_90a", "compute_80" for PTX, "gfx90a:xnack-", "amdgcnspirv". Each once.
using Architectures = std::vector<std::string>;

// In rising order of merit.
enum class Fit {
  None,
  Unknown,
  Compiled,  // only PTX or SPIR-V fits, which the driver compiles
  Native,
};

Fit fit_of(const Architectures& binary, std::string_view device);

inline bool is_ptx(std::string_view architecture) { return architecture.starts_with("compute_"); }

}  // namespace whofreed::report
