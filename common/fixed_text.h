#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <concepts>
#include <string_view>

namespace whofreed {

// A zero-terminated string builder for code that must not allocate. What does not fit is dropped.
template <size_t Capacity>
class FixedText {
 public:
  template <typename... Parts>
  constexpr explicit FixedText(const Parts&... parts) {
    (*this << ... << parts);
  }
  constexpr FixedText() = default;

  constexpr FixedText& operator<<(std::string_view text) {
    const size_t fitting = std::min(text.size(), Capacity - 1 - length_);
    overflowed_ |= fitting < text.size();
    std::copy_n(text.data(), fitting, chars_.data() + length_);
    length_ += fitting;
    chars_[length_] = '\0';
    return *this;
  }
  constexpr FixedText& operator<<(char letter) { return *this << std::string_view(&letter, 1); }
  FixedText& operator<<(std::integral auto number) {
    std::array<char, 24> digits{};
    return *this << std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  constexpr void clear() {
    chars_[length_ = 0] = '\0';
    overflowed_ = false;
  }
  [[nodiscard]] constexpr std::string_view view() const { return {chars_.data(), length_}; }
  [[nodiscard]] constexpr const char* c_str() const { return chars_.data(); }
  [[nodiscard]] constexpr bool empty() const { return length_ == 0; }
  [[nodiscard]] constexpr bool overflowed() const { return overflowed_; }

 private:
  std::array<char, Capacity> chars_{};
  size_t length_ = 0;
  bool overflowed_ = false;
};

using Path = FixedText<PATH_MAX>;
using Message = FixedText<512>;

}  // namespace whofreed
