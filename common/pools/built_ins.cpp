#include "common/pools/built_ins.h"

#include <algorithm>
#include <array>

#include "common/pools/text.h"

namespace whofreed::pools {
namespace {

constexpr BuiltIn kBuiltIns[] = {
#include "built_ins.inc"
};

}  // namespace

std::span<const BuiltIn> built_ins() { return kBuiltIns; }

const BuiltIn* find_built_in(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltIns, name, &BuiltIn::name);
  return found == std::end(kBuiltIns) ? nullptr : found;
}

std::string suggest_built_in(std::string_view wrong) {
  std::array<std::string_view, std::size(kBuiltIns)> names;
  std::ranges::transform(kBuiltIns, names.begin(), &BuiltIn::name);
  return suggestion(wrong, names);
}

}  // namespace whofreed::pools
