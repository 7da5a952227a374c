#include "common/pools/built_ins.h"

#include <algorithm>
#include <array>

#include "common/pools/signature.h"
#include "common/pools/text.h"

namespace whofreed::pools {
namespace {

constexpr BuiltIn kBuiltIns[] = {
#include "built_ins.inc"
};

}  // namespace

Pool BuiltIn::pool(bool was_asked_for) const {
  Pool result{.name = std::string(name),
              .handles = handles,
              .inlining = inlining,
              .passes_foreign = passes_foreign,
              .is_heap = is_heap,
              .was_asked_for = was_asked_for};
  for (size_t role = 0; role < signatures.size(); ++role) {
    for (const std::string_view line : split(trimmed(signatures[role]), "\n"))
      parse_signature(line, static_cast<trace::PoolRole>(role), result.functions.emplace_back());
  }
  return result;
}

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
