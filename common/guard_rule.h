// One --guard: which heap blocks go on protected pages.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace whofreed {

struct GuardRule {
  static constexpr size_t kMost = 16;
  enum class By : uint8_t { Size, Function, Site };

  By by{};
  uint64_t smallest = 0;
  uint64_t largest = 0;
  std::string_view name;  // of the function, or of the site's module without its folder
  uint64_t offset = 0;    // of the site in its module, as reports give it

  // "size=88", "size=1K-4K", "function=make_row" or "site=libgrid.so+0x12f4". The name points into `text`.
  static std::optional<GuardRule> parse(std::string_view text);
};

}  // namespace whofreed
