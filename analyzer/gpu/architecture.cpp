#include "analyzer/gpu/architecture.h"

#include <algorithm>

#include "analyzer/prose.h"
#include "common/scanning.h"

namespace whofreed::report {
namespace {

// "sm_90a" is {90, "a"}.
std::pair<unsigned, std::string_view> capability(std::string_view name) {
  name.remove_prefix(name.find('_') + 1);
  unsigned number = 0;
  consume_number(name, number);
  return {number, name};
}

// Machine code runs on later minor versions, and PTX on all later devices. The suffix "a" ties either to one
// device, and "f" to one major version.
Fit nvidia_fit(std::string_view code, std::string_view device) {
  const auto [built_for, suffix] = capability(code);
  const unsigned runs_on = capability(device).first;
  if (built_for == 0 || runs_on == 0) return Fit::Unknown;
  const bool may_cross_major = is_ptx(code) && suffix.empty();
  if (built_for > runs_on || (suffix == "a" && built_for != runs_on) ||
      (!may_cross_major && built_for / 10 != runs_on / 10)) {
    return Fit::None;
  }
  return is_ptx(code) ? Fit::Compiled : Fit::Native;
}

// The processor must be the same. A feature that the code does not name may be on or off.
Fit amd_fit(std::string_view code, std::string_view device) {
  const auto processor = [](std::string_view id) { return id.substr(0, id.find(':')); };
  if (code == "amdgcnspirv") return Fit::Compiled;
  if (processor(code) != processor(device)) return contains(code, "-generic") ? Fit::Unknown : Fit::None;
  for (const std::string feature : {":xnack", ":sramecc"}) {
    if ((contains(code, feature + '+') && contains(device, feature + '-')) ||
        (contains(code, feature + '-') && contains(device, feature + '+'))) {
      return Fit::None;
    }
  }
  return Fit::Native;
}

}  // namespace

Fit fit_of(const Architectures& binary, std::string_view device) {
  const bool nvidia = device.starts_with("sm_");
  if (binary.empty() || !(nvidia || device.starts_with("gfx"))) return Fit::Unknown;
  Fit best = Fit::None;
  for (const std::string& code : binary) {
    if (nvidia != starts_with_any(code, {"sm_", "compute_"})) continue;
    best = std::max(best, nvidia ? nvidia_fit(code, device) : amd_fit(code, device));
  }
  return best;
}

}  // namespace whofreed::report
