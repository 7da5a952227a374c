#include "common/guard_rule.h"

#include <algorithm>

#include "common/elf/paths.h"
#include "common/quantities.h"
#include "common/scanning.h"

namespace whofreed {
namespace {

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
  rule.name = elf::file_name_of({text.data(), plus});
  text.remove_prefix(plus + kSeparator.size());
  return parse_number(text, rule.offset, 16) && !rule.name.empty();
}

}  // namespace

std::optional<GuardRule> GuardRule::parse(std::string_view text) {
  if (GuardRule rule{By::Size}; consume(text, "size=")) {
    if (parse_sizes(text, rule)) return rule;
  } else if (consume(text, "function=")) {
    if (!text.empty()) return GuardRule{.by = By::Function, .name = text};
  } else if (rule.by = By::Site; consume(text, "site=") && parse_site(text, rule)) {
    return rule;
  }
  return std::nullopt;
}

}  // namespace whofreed
