// The recording options. The shim reads them from the environment; the command turns its flags into
// variables. Nothing here allocates.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "common/fixed_text.h"
#include "common/rank.h"

namespace whofreed {

inline constexpr std::string_view kVariablePrefix = "WHOFREED_";
inline constexpr const char* kOutputVariable = "WHOFREED_OUTPUT";
inline constexpr const char* kPoolsVariable = "WHOFREED_POOLS";
inline constexpr const char* kRunVariable = "WHOFREED_RUN";
// Not for users: set by whoever starts a launch, so that its descendants know that they are not the first.
inline constexpr const char* kLaunchVariable = "WHOFREED_LAUNCH";
// Not for users: how many leading variables the shim added to an environment that a program made up.
inline constexpr const char* kCarriedVariable = "WHOFREED_CARRIED";
// Not for users: what a process hands down about its rank; see Lineage.
inline constexpr const char* kRankVariable = "WHOFREED_LINEAGE";
// Not for users: set by `whofreed mpirun`, whose launcher and daemons load the shim only to hand it on.
inline constexpr const char* kRanksOnlyVariable = "WHOFREED_RANKS_ONLY";
// Not for users: the text of a job's pool files, for hosts that lack them.
inline constexpr const char* kPoolTextsVariable = "WHOFREED_POOL_TEXTS";

// The command's file name. A job's launcher runs it in a rank's place, which must not be recorded as the
// rank.
inline constexpr std::string_view kCommandName = "whofreed";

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
  bool history = false;
  uint64_t history_limit = 0;  // 0 for none
  std::string_view guards;     // a list
  uint64_t guard_bytes = 0;
  uint64_t guard_alignment = 0;
  uint64_t check_interval = 0;  // nanoseconds; 0 for never
  std::string_view only;        // a list
  RankList ranks;
  bool ranks_only = false;

  [[nodiscard]] bool records_history() const { return history || history_limit != 0; }
  [[nodiscard]] bool records(const Rank& rank) const {
    return rank.is_known() ? ranks.contains(rank.number) : !ranks_only;
  }
  // Whether the first process of a launch says where the trace goes. One rank speaks for a job.
  [[nodiscard]] bool names_folder(const Rank& rank) const {
    return output.empty() && (!rank.is_known() || rank.number == ranks.lowest());
  }
};

struct OptionSpec {
  std::string_view flag;  // as CLI11 spells it; empty for a variable that has no flag
  std::string_view variable;
  std::string_view value_name;  // empty for a flag that takes no value, and sets its variable to 1
  std::string_view default_value;
  std::string_view help;
  std::string_view accepts;  // completes "must be ..."
  bool (*parse)(std::string_view value, Options& options);
  bool is_list = false;  // the flag may repeat
};

inline constexpr char kListSeparator = ';';

// Whether `accept` holds for each item, in their order.
template <typename Accept>
bool all_of_list(std::string_view list, Accept accept) {
  while (!list.empty()) {
    const size_t length = std::min(list.find(kListSeparator), list.size());
    if (length > 0 && !accept(std::string_view(list.data(), length))) return false;
    list.remove_prefix(std::min(length + 1, list.size()));
  }
  return true;
}

std::span<const OptionSpec> option_specs();

// Applies the defaults and then the environment, where an empty value counts as unset.
// Returns what is wrong, or nothing.
Message read_options(const char* const* environment, Options& options);

}  // namespace whofreed
