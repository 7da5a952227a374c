#include "common/options.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "common/guard_rule.h"
#include "common/quantities.h"

namespace whofreed {
namespace {

constexpr size_t kMaxIdLength = 128;
constexpr uint64_t kShortestCheckInterval = 1'000'000;
constexpr uint64_t kSmallestHistoryLimit = uint64_t{1} << 20;

bool parse_depth(std::string_view value, Options& options) {
  const auto [end, error] = std::from_chars(value.begin(), value.end(), options.depth);
  return error == std::errc{} && end == value.end() && options.depth >= 1 && options.depth <= kMaxDepth;
}

bool parse_guards(std::string_view value, Options& options) {
  options.guards = value;
  size_t count = 0;
  return all_of_list(value, [&](std::string_view rule) {
    return ++count <= GuardRule::kMost && GuardRule::parse(rule).has_value();
  });
}

bool parse_choice(std::string_view value, std::string_view off, std::string_view on, bool& choice) {
  choice = value == on;
  return choice || value == off;
}

bool parse_id(std::string_view value, std::string_view& id) {
  id = value;
  return id.size() <= kMaxIdLength;
}

bool accept_anything(std::string_view /*value*/, Options& /*options*/) { return true; }

constexpr std::array kSpecs{
    OptionSpec{"-o,--output", kOutputVariable, "DIR", "",
               "Folder for the trace; %q{VAR} expands (default: whofreed.<run id>)", "a path",
               [](std::string_view value, Options& options) {
                 options.output = value;
                 return true;
               }},
    OptionSpec{"--on-error", "WHOFREED_ON_ERROR", "continue|abort", "continue",
               "Whether the program goes on after an error", "continue or abort",
               [](std::string_view value, Options& options) {
                 return parse_choice(value, "continue", "abort", options.abort_on_error);
               }},
    OptionSpec{"--depth", "WHOFREED_DEPTH", "N", "24", "Frames kept for each allocation and free",
               "a number from 1 to 256", parse_depth},
    OptionSpec{
        "--quarantine", "WHOFREED_QUARANTINE", "SIZE", "32M",
        "Most bytes of freed blocks that a process keeps out of reuse", "a size such as 0, 512K or 64M",
        [](std::string_view value, Options& options) { return parse_size(value, options.quarantine_bytes); }},
    OptionSpec{"--heap", "WHOFREED_HEAP", "mimalloc|system", "mimalloc",
               "What serves small blocks to a program that uses glibc's malloc", "mimalloc or system",
               [](std::string_view value, Options& options) {
                 return parse_choice(value, "system", "mimalloc", options.use_mimalloc);
               }},
    OptionSpec{"--pools", kPoolsVariable, "FILE|NAME", "",
               "Pool descriptions, or the name of a built-in one; may repeat", "",
               [](std::string_view value, Options& options) {
                 options.pools = value;
                 return true;
               }},
    OptionSpec{"--ranks", "WHOFREED_RANKS", "LIST", "", "Record only these ranks of a job, such as 0,4-7",
               "a list of ranks such as 0,4-7",
               [](std::string_view value, Options& options) {
                 options.ranks = RankList(value);
                 return options.ranks.is_valid();
               }},
    OptionSpec{
        "--leaks", "WHOFREED_LEAKS", "", "0",
        "Report heap blocks that nothing points to, and those of devices and pools that are never freed",
        "0 or 1",
        [](std::string_view value, Options& options) {
          return parse_choice(value, "0", "1", options.leaks);
        }},
    OptionSpec{"--history", "WHOFREED_HISTORY", "", "0", "Also record every allocation and free", "0 or 1",
               [](std::string_view value, Options& options) {
                 return parse_choice(value, "0", "1", options.history);
               }},
    OptionSpec{"--history-limit", "WHOFREED_HISTORY_LIMIT", "SIZE", "",
               "Record a history, and keep only its newest part in each process", "a size of 1M or more",
               [](std::string_view value, Options& options) {
                 return parse_size(value, options.history_limit) &&
                        options.history_limit >= kSmallestHistoryLimit;
               }},
    OptionSpec{"--guard", "WHOFREED_GUARD", "size=N[-M]|function=NAME|site=FILE+0xN", "",
               "Put these heap blocks on protected pages, to catch the access itself; may repeat",
               "size=N, size=N-M, function=NAME or site=FILE+0xOFFSET, at most 16 times", parse_guards, true},
    OptionSpec{"--guard-align", "WHOFREED_GUARD_ALIGN", "N", "16",
               "Alignment of guarded blocks; less than malloc's 16 catches smaller overruns",
               "1, 2, 4, 8 or 16",
               [](std::string_view value, Options& options) {
                 return parse_size(value, options.guard_alignment) && options.guard_alignment <= 16 &&
                        std::has_single_bit(options.guard_alignment);
               }},
    OptionSpec{
        "--guard-memory", "WHOFREED_GUARD_MEMORY", "SIZE", "256M",
        "Most memory that a process spends on guard pages and freed guarded blocks", "a size such as 64M",
        [](std::string_view value, Options& options) { return parse_size(value, options.guard_bytes); }},
    OptionSpec{"--check-every", "WHOFREED_CHECK_EVERY", "DURATION", "", "Take a snapshot this often",
               "a duration of 1ms or more, such as 500ms, 30s, 5m or 1h",
               [](std::string_view value, Options& options) {
                 return parse_duration(value, options.check_interval) &&
                        options.check_interval >= kShortestCheckInterval;
               }},
    OptionSpec{"--only", "WHOFREED_ONLY", "PROGRAM", "",
               "Record only processes of this program, by name, path or pattern; may repeat", "",
               [](std::string_view value, Options& options) {
                 options.only = value;
                 return true;
               },
               true},
    OptionSpec{"", kRanksOnlyVariable, "", "0", "", "0 or 1",
               [](std::string_view value, Options& options) {
                 return parse_choice(value, "0", "1", options.ranks_only);
               }},
    OptionSpec{"", kRankVariable, "", "", "", "", accept_anything},
    OptionSpec{"", kPoolTextsVariable, "", "", "", "", accept_anything},
    OptionSpec{"", kRunVariable, "", "", "", "at most 128 bytes long",
               [](std::string_view value, Options& options) { return parse_id(value, options.run); }},
    OptionSpec{"", kLaunchVariable, "", "", "", "at most 128 bytes long",
               [](std::string_view value, Options& options) { return parse_id(value, options.launch); }},
    OptionSpec{"", kCarriedVariable, "", "", "", "", accept_anything},
};

}  // namespace

std::span<const OptionSpec> option_specs() { return kSpecs; }

Message read_options(const char* const* environment, Options& options) {
  for (const OptionSpec& spec : kSpecs) spec.parse(spec.default_value, options);
  for (; *environment != nullptr; ++environment) {
    const std::string_view entry = *environment;
    const size_t equals = entry.find('=');
    if (!entry.starts_with(kVariablePrefix) || equals == std::string_view::npos) continue;
    const std::string_view name(entry.data(), equals);
    const std::string_view value(entry.begin() + equals + 1, entry.end());
    const auto* spec =
        std::find_if(kSpecs.begin(), kSpecs.end(), [&](auto& s) { return s.variable == name; });
    if (spec == kSpecs.end())
      return Message("unknown variable ", name, "; `whofreed record --help` lists them");
    if (!value.empty() && !spec->parse(value, options)) {
      return Message(name, " must be ", spec->accepts, ", not '", value, "'");
    }
  }
  return {};
}

}  // namespace whofreed
