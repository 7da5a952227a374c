#include "common/pools/built_ins.h"

#include <algorithm>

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

}  // namespace whofreed::pools
