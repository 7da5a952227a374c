// String helpers that need no locale and no stream.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/scanning.h"

namespace whofreed::pools {

template <typename... Parts>
std::string joined(const Parts&... parts) {
  std::string result;
  for (const std::string_view part : {std::string_view(parts)...}) result += part;
  return result;
}

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline bool is_name_letter(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  return is_digit(letter) || (lower >= 'a' && lower <= 'z') || letter == '_' || letter == '$' ||
         (letter & 0x80) != 0;
}

inline bool is_identifier(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_name_letter);
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view trimmed(std::string_view text);

// No parts for an empty text.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

// In single quotes, cut short if long, and with '?' for control characters.
std::string quote(std::string_view text);

// With `*`, `?` and `[a-z]`; `*` matches slashes too.
bool matches_glob(std::string_view glob, std::string_view text);

// How many letters must be added, dropped, changed or swapped. Case does not count.
size_t edit_distance(std::string_view from, std::string_view to);

// "; did you mean 'x'?" if one of `known` is near, and else a list of them.
std::string suggestion(std::string_view wrong, std::span<const std::string_view> known);

}  // namespace whofreed::pools
