#include "common/options.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace whofreed {
namespace {

constexpr size_t kMaxIdLength = 128;

bool parse_depth(std::string_view value, Options& options) {
  const auto [end, error] = std::from_chars(value.begin(), value.end(), options.depth);
  return error == std::errc{} && end == value.end() && options.depth >= 1 && options.depth <= kMaxDepth;
}

bool parse_size(std::string_view value, uint64_t& bytes) {
  const auto [end, error] = std::from_chars(value.begin(), value.end(), bytes);
  FixedText<8> lowered;
  for (const char letter : std::string_view(end, value.end())) lowered << static_cast<char>(letter | 0x20);
  std::string_view unit = lowered.view();
  const size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit.front()) + 1;
  if (power > 0) unit.remove_prefix(1);
  const bool known_unit = unit.empty() || unit == "b" || (power > 0 && unit == "ib");
  return error == std::errc{} && known_unit &&
         !__builtin_mul_overflow(bytes, uint64_t{1} << 10 * power, &bytes);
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
    OptionSpec{"--leaks", "WHOFREED_LEAKS", "", "0",
               "Report the blocks of devices and pools that are never freed", "0 or 1",
               [](std::string_view value, Options& options) {
                 return parse_choice(value, "0", "1", options.leaks);
               }},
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
