#include "analyzer/prose.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

namespace whofreed::report {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

bool is_harmless(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  const bool control = code < 0x20 || within(0x7f, 0x9f);
  const bool reorders =
      code == 0x61c || within(0x200e, 0x200f) || within(0x2028, 0x202e) || within(0x2066, 0x206f);
  return !control && !reorders && !within(0xd800, 0xdfff) && code <= 0x10ffff;
}

// The length of the harmless character that `bytes` begins with, or 0.
size_t harmless_length(std::string_view bytes) {
  constexpr std::array<char32_t, 5> kSmallestOfLength{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(bytes.front());
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return is_harmless(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > bytes.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const char byte : bytes.substr(1, length - 1)) {
    if (!is_continuation(byte)) return 0;
    code = code << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  return code >= kSmallestOfLength[length] && is_harmless(code) ? length : 0;
}

}  // namespace

std::string with_commas(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(uint64_t number, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : plural);
}

std::string byte_size(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  const auto power = static_cast<size_t>(std::bit_width(bytes) - 1) / 10;
  return fmt::format("{:.1f} {}iB",
                     static_cast<double>(bytes) / static_cast<double>(uint64_t{1} << 10 * power),
                     std::string_view("KMGTPE")[power - 1]);
}

std::string duration(uint64_t nanoseconds) {
  const uint64_t seconds = nanoseconds / 1'000'000'000;
  if (seconds >= 3600) return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
  if (seconds >= 100) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  const auto time = static_cast<double>(nanoseconds);
  if (time >= 1e9) return fmt::format("{:.1f} s", time / 1e9);
  if (time >= 1e6) return fmt::format("{:.1f} ms", time / 1e6);
  return time >= 1e3 ? fmt::format("{:.1f} us", time / 1e3) : fmt::format("{} ns", nanoseconds);
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

std::string bytes_in_blocks(uint64_t bytes, uint64_t blocks) {
  return fmt::format("{} in {}", byte_size(bytes), counted(blocks, "block"));
}

std::string join_some(const std::vector<std::string>& items, size_t limit, size_t unlisted) {
  std::string text;
  const size_t total = items.size() + unlisted;
  const size_t shown = std::min(items.size(), limit);
  for (size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == total ? " and " : ", ";
    text += items[i];
  }
  return shown < total ? fmt::format("{} and {} more", text, with_commas(total - shown)) : text;
}

std::string replaced(std::string_view text, std::string_view part, std::string_view with) {
  std::string result;
  for (size_t next = 0; (next = text.find(part)) != std::string_view::npos;) {
    result.append(text.substr(0, next)).append(with);
    text.remove_prefix(next + part.size());
  }
  result += text;
  return result;
}

std::string capitalized(std::string text) {
  if (!text.empty()) text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string clipped(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  size_t end = std::max<size_t>(limit, 3) - 3;
  while (end > 0 && is_continuation(text[end])) --end;
  return fmt::format("{}...", text.substr(0, end));
}

std::string printable(std::string_view bytes) {
  const auto is_plain_ascii = [](char byte) { return byte >= ' ' && byte <= '~'; };
  std::string text(bytes.begin(), std::find_if_not(bytes.begin(), bytes.end(), is_plain_ascii));
  bytes.remove_prefix(text.size());
  while (!bytes.empty()) {
    const size_t length = harmless_length(bytes);
    if (length > 0) {
      text += bytes.substr(0, length);
    } else {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    }
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || contains("_-+=/.,:@%", std::string(1, static_cast<char>(byte)));
  };
  // zsh expands a leading equals sign.
  if (!word.empty() && word.front() != '=' && std::all_of(word.begin(), word.end(), is_plain))
    return std::string(word);
  const bool needs_escapes = printable(word) != word;
  std::string inner;
  for (const char byte : word) {
    if (needs_escapes && (byte == '\'' || byte == '\\')) inner += '\\';
    inner += byte == '\'' && !needs_escapes ? R"('\'')" : std::string(1, byte);
  }
  return fmt::format("{}'{}'", needs_escapes ? "$" : "", printable(inner));
}

std::string hex_bytes(std::string_view bytes, std::string_view separator) {
  std::string text;
  for (const char byte : bytes)
    text += fmt::format("{}{:02x}", text.empty() ? "" : separator, static_cast<unsigned char>(byte));
  return text;
}

}  // namespace whofreed::report
