#include "common/guard_rule.h"

#include <algorithm>
#include <charconv>

#include "common/quantities.h"

namespace whofreed {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool parse_sizes(std::string_view text, GuardRule& rule) {
  const char* dash = std::find(text.begin(), text.end(), '-');
  const std::string_view largest = dash == text.end() ? text : std::string_view(dash + 1, text.end());
  return parse_size({text.begin(), dash}, rule.smallest) && parse_size(largest, rule.largest) &&
         rule.smallest <= rule.largest;
}

bool parse_site(std::string_view text, GuardRule& rule) {
  constexpr std::string_view kSeparator = "+0x";
  const size_t plus = text.rfind(kSeparator);
  if (plus == std::string_view::npos) return false;
  rule.name = {text.data(), plus};
  rule.name.remove_prefix(rule.name.rfind('/') + 1);
  const auto [end, error] =
      std::from_chars(text.begin() + plus + kSeparator.size(), text.end(), rule.offset, 16);
  return error == std::errc{} && end == text.end() && !rule.name.empty();
}

}  // namespace

std::optional<GuardRule> GuardRule::parse(std::string_view text) {
  if (GuardRule rule{By::Size}; skip(text, "size=")) {
    if (parse_sizes(text, rule)) return rule;
  } else if (skip(text, "function=")) {
    if (!text.empty()) return GuardRule{.by = By::Function, .name = text};
  } else if (rule.by = By::Site; skip(text, "site=") && parse_site(text, rule)) {
    return rule;
  }
  return std::nullopt;
}

}  // namespace whofreed
