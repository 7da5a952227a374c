#include "common/pools/text.h"

#include <numeric>

namespace whofreed::pools {
namespace {

// Takes one letter's worth of pattern from `glob`.
bool consume_match(std::string_view& glob, char letter) {
  const size_t close = glob.starts_with('[') ? glob.find(']', 2) : std::string_view::npos;
  if (close == std::string_view::npos) return consume(glob, "?") || consume(glob, {&letter, 1});
  std::string_view set = glob.substr(1, close - 1);
  glob.remove_prefix(close + 1);
  const bool is_negated = consume(set, "!") || consume(set, "^");
  while (!set.empty()) {
    const size_t last = set.size() > 2 && set[1] == '-' ? 2 : 0;
    if (letter >= set[0] && letter <= set[last]) return !is_negated;
    set.remove_prefix(last + 1);
  }
  return is_negated;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  if (text.empty()) return parts;
  parts.reserve(8);
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string quote(std::string_view text) {
  constexpr size_t kLimit = 120;
  std::string result = joined("'", text.substr(0, kLimit), text.size() > kLimit ? "...'" : "'");
  std::replace_if(
      result.begin(), result.end(), [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, '?');
  return result;
}

bool matches_glob(std::string_view glob, std::string_view text) {
  bool has_star = false;
  std::string_view after_star;
  std::string_view retry;
  while (!text.empty()) {
    if (consume(glob, "*")) {
      has_star = true;
      after_star = glob;
      retry = text;
    } else if (consume_match(glob, text[0])) {
      text.remove_prefix(1);
    } else if (has_star) {
      glob = after_star;
      text = retry = retry.substr(1);
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [&](size_t i, size_t j) { return (from[i - 1] | 0x20) == (to[j - 1] | 0x20); };
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i - 1, j) && same(i, j - 1)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::string suggestion(std::string_view wrong, std::span<const std::string_view> known) {
  const auto distance = [&](std::string_view word) {
    return wrong.size() > 2 && (word.starts_with(wrong) || wrong.starts_with(word))
               ? 1
               : edit_distance(wrong, word);
  };
  const std::string_view nearest = *std::min_element(
      known.begin(), known.end(), [&](auto a, auto b) { return distance(a) < distance(b); });
  if (distance(nearest) <= (wrong.size() + 1) / 3) return joined("; did you mean '", nearest, "'?");
  std::string list;
  for (const std::string_view word : known) list += joined(list.empty() ? "; choose from " : ", ", word);
  return list;
}

}  // namespace whofreed::pools
