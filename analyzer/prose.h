// Numbers and lists in English, and untrusted bytes as harmless text.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace whofreed::report {

// "12,345"
std::string with_commas(uint64_t number);

// "1 block", "2,000 blocks", "3 processes"
std::string counted(uint64_t number, std::string_view noun);

// "12 B", "3.4 MiB"
std::string byte_size(uint64_t bytes);

// "850 ns", "1.2 ms", "12.3 s", "5 min 12 s"
std::string duration(uint64_t nanoseconds);

// "1.5 KiB in 3 blocks"
std::string bytes_in_blocks(uint64_t bytes, uint64_t blocks);
// "a", "a and b", "a, b and 7 more". The `unlisted` count among the more.
std::string join_some(const std::vector<std::string>& items, size_t limit = SIZE_MAX, size_t unlisted = 0);
std::string replaced(std::string_view text, std::string_view part, std::string_view with);

std::string capitalized(std::string text);

// What follows the last slash.
std::string_view base_name(std::string_view path);

// At most `limit` bytes, ending in "..." if some were dropped, and never within a UTF-8 character.
std::string clipped(std::string_view text, size_t limit);

// Valid UTF-8 that cannot move a terminal's cursor or turn its text around: other bytes become \xNN.
std::string printable(std::string_view bytes);

// One word for a shell, itself printable. What is not takes the form $'\xNN' of bash, zsh and ksh.
std::string shell_quoted(std::string_view word);

// "41 00 ff" if `separator` is a space.
std::string hex_bytes(std::string_view bytes, std::string_view separator);

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace whofreed::report
