// The recording options. The shim reads them from the environment; the command turns its flags into
// variables. Nothing here allocates.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "common/fixed_text.h"

namespace whofreed {

inline constexpr std::string_view kVariablePrefix = "WHOFREED_";
inline constexpr const char* kOutputVariable = "WHOFREED_OUTPUT";
inline constexpr const char* kPoolsVariable = "WHOFREED_POOLS";
inline constexpr const char* kRunVariable = "WHOFREED_RUN";
// Not for users: set by whoever starts a launch, so that its descendants know that they are not the first.
inline constexpr const char* kLaunchVariable = "WHOFREED_LAUNCH";
// Not for users: how many leading variables the shim added to an environment that a program made up.
inline constexpr const char* kCarriedVariable = "WHOFREED_CARRIED";

inline constexpr uint32_t kMaxDepth = 256;
inline constexpr int kUsageStatus = 2;

// The views point into the environment.
struct Options {
  std::string_view output;
  std::string_view run;
  std::string_view launch;
  std::string_view pools;
  bool abort_on_error = false;
  uint32_t depth = 0;
  uint64_t quarantine_bytes = 0;
  bool use_mimalloc = false;
  bool leaks = false;
};

struct OptionSpec {
  std::string_view flag;  // as CLI11 spells it; empty for a variable that has no flag
  std::string_view variable;
  std::string_view value_name;
  std::string_view default_value;
  std::string_view help;
  std::string_view accepts;  // completes "must be ..."
  bool (*parse)(std::string_view value, Options& options);
};

std::span<const OptionSpec> option_specs();

// Applies the defaults and then the environment, where an empty value counts as unset.
// Returns what is wrong, or nothing.
Message read_options(const char* const* environment, Options& options);

}  // namespace whofreed
