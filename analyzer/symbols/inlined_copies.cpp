#include "analyzer/symbols/inlined_copies.h"

#include <dwarf.h>

#include <algorithm>

#include "analyzer/symbols/debug_info.h"
#include "analyzer/symbols/dwarf_entries.h"
#include "analyzer/symbols/dwarf_names.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

constexpr int kMaxOrigins = 8;

// What all instances of one source function have in common.
struct Identity {
  const void* origin = nullptr;
  std::string_view symbol;  // if it is external: a header's function has an origin in each unit

  explicit Identity(Dwarf_Die instance) {
    for (int step = 0; step < kMaxOrigins; ++step)
      instance = follow(instance, DW_AT_abstract_origin).value_or(instance);
    origin = instance.addr;
    if (dwarf_hasattr_integrate(&instance, DW_AT_external) != 0) symbol = symbol_name(instance);
  }

  bool operator==(const Identity& other) const {
    return origin == other.origin || (!symbol.empty() && symbol == other.symbol);
  }
};

bool holds_copy(Dwarf_Die function, const Identity& wanted) {
  bool found = false;
  for_each_descendant(function, [&](Dwarf_Die die) {
    const int tag = dwarf_tag(&die);
    found = found || (tag == DW_TAG_inlined_subroutine && Identity(die) == wanted);
    return !found && (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block);
  });
  return found;
}

std::vector<Dwarf_Die> units_to_search(DebugInfo& debug_info, Dwarf_Die function, Reach reach) {
  if (reach == Reach::AllUnits) return debug_info.units();
  Dwarf_Die unit;
  if (!follow(function, DW_AT_abstract_origin) || dwarf_diecu(&function, &unit, nullptr, nullptr) == nullptr)
    return {};
  return {unit};
}

}  // namespace

std::vector<std::string> find_inlined_copies(DebugInfo& debug_info, const InlineQuery& query) {
  const Dwarf_Die* function = debug_info.function_at(query.function);
  if (function == nullptr) return {};
  const Identity wanted(*function);
  std::vector<Identity> hooked{wanted};
  for (const uint64_t entry : query.hooked) {
    if (const Dwarf_Die* other = debug_info.function_at(entry)) hooked.emplace_back(*other);
  }

  std::set<std::string> names;
  for (const Dwarf_Die& unit : units_to_search(debug_info, *function, query.reach)) {
    for_each_descendant(unit, [&](Dwarf_Die die) {
      if (dwarf_tag(&die) == DW_TAG_subprogram && start_of_code(die) != 0 && holds_copy(die, wanted) &&
          std::find(hooked.begin(), hooked.end(), Identity(die)) == hooked.end()) {
        names.insert(bare_name(debug_info.name_of(die)));
      }
      return dwarf_haschildren(&die) > 0;
    });
  }
  return {names.begin(), names.end()};
}

}  // namespace whofreed::report
