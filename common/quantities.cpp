#include "common/quantities.h"

#include <array>
#include <charconv>
#include <utility>

#include "common/fixed_text.h"

namespace whofreed {

bool parse_size(std::string_view text, uint64_t& bytes) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), bytes);
  FixedText<8> lowered;
  for (const char letter : std::string_view(end, text.end())) lowered << static_cast<char>(letter | 0x20);
  std::string_view unit = lowered.view();
  const size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit.front()) + 1;
  if (power > 0) unit.remove_prefix(1);
  const bool known_unit = unit.empty() || unit == "b" || (power > 0 && unit == "ib");
  return error == std::errc{} && known_unit &&
         !__builtin_mul_overflow(bytes, uint64_t{1} << 10 * power, &bytes);
}

bool parse_duration(std::string_view text, uint64_t& nanoseconds) {
  constexpr uint64_t kSecond = 1'000'000'000;
  constexpr std::array<std::pair<std::string_view, uint64_t>, 7> kUnits{{{"", kSecond},
                                                                         {"ms", kSecond / 1000},
                                                                         {"s", kSecond},
                                                                         {"m", 60 * kSecond},
                                                                         {"min", 60 * kSecond},
                                                                         {"h", 3600 * kSecond},
                                                                         {"d", 86400 * kSecond}}};
  uint64_t digits = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), digits);
  uint64_t divisor = 1;
  if (end != text.end() && *end == '.') {
    for (++end; end != text.end() && *end >= '0' && *end <= '9' && divisor < 1000; ++end, divisor *= 10) {
      if (__builtin_mul_overflow(digits, 10, &digits)) return false;
      digits += *end - '0';
    }
  }
  for (const auto& [name, unit] : kUnits) {
    if (name == std::string_view(end, text.end()))
      return error == std::errc{} && !__builtin_mul_overflow(digits, unit / divisor, &nanoseconds);
  }
  return false;
}

}  // namespace whofreed
