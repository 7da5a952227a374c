// Takes text apart from its front. Nothing here allocates.
#pragma once

#include <algorithm>
#include <charconv>
#include <string_view>

namespace whofreed {

// Removes `prefix` if the text starts with it.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes a number if the text starts with one that fits.
template <typename Number>
bool consume_number(std::string_view& text, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error == std::errc{}) text = {end, text.end()};
  return error == std::errc{};
}

// False unless the text is one number and nothing else.
template <typename Number>
bool parse_number(std::string_view text, Number& number, int base = 10) {
  return consume_number(text, number, base) && text.empty();
}

// Gives what comes before the first `separator`, or all, and removes both.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view item(text.data(), std::min(text.find(separator), text.size()));
  text.remove_prefix(std::min(item.size() + 1, text.size()));
  return item;
}

}  // namespace whofreed
