#include "analyzer/symbols/tail_calls.h"

#include <dwarf.h>

#include <algorithm>

#include "analyzer/symbols/dwarf_entries.h"
#include "analyzer/symbols/dwarf_names.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

// Compilers differ in the spaces of "operator delete []".
bool is_named(Dwarf_Die function, std::string_view wanted) {
  const auto spaceless = [](std::string name) {
    std::erase(name, ' ');
    return name;
  };
  return spaceless(bare_name(demangle(symbol_name(function)))) == spaceless(std::string(wanted));
}

// Where a callee's code begins, or 0 if it is not in this file.
uint64_t entry_of(Dwarf_Die callee, SymbolTable& symbols) {
  const uint64_t start = start_of_code(callee);
  return start != 0 ? start : symbols.address_of(symbol_name(callee));
}

}  // namespace

// DWARF 5 renamed all that GCC had added to DWARF 4.
TailCallFinder::CallSite TailCallFinder::read_call_site(Dwarf_Die die) {
  CallSite site{.is_jump = dwarf_hasattr(&die, DW_AT_call_tail_call) != 0 ||
                           dwarf_hasattr(&die, DW_AT_GNU_tail_call) != 0,
                .callee = follow(die, DW_AT_call_origin)};
  if (!site.callee) site.callee = follow(die, DW_AT_abstract_origin);
  for (const unsigned name : {DW_AT_call_return_pc, DW_AT_low_pc, DW_AT_call_pc}) {
    Dwarf_Attribute attribute;
    Dwarf_Addr address = 0;
    if (dwarf_formaddr(dwarf_attr(&die, name, &attribute), &address) == 0) {
      site.address = name == DW_AT_call_pc ? address : address - 1;
      break;
    }
  }
  return site;
}

template <typename Test>
const TailCallFinder::CallSite* TailCallFinder::only_site(Dwarf_Die function, Test is_wanted) {
  const auto [entry, is_new] = sites_.try_emplace(function.addr);
  std::vector<CallSite>& sites = entry->second;
  if (is_new) {
    for_each_descendant(function, [&](Dwarf_Die die) {
      const int tag = dwarf_tag(&die);
      if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) sites.push_back(read_call_site(die));
      return tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine;
    });
  }
  const auto first = std::find_if(sites.begin(), sites.end(), is_wanted);
  return first != sites.end() && std::none_of(first + 1, sites.end(), is_wanted) ? &*first : nullptr;
}

std::vector<TailCall> TailCallFinder::find(uint64_t address, std::string_view watched) {
  const Dwarf_Die* caller = debug_info_.function_at(address);
  if (caller == nullptr) return {};
  std::vector<TailCall> jumps;
  std::vector<TailCall> first_callee;
  // Follow the calls for as long as there is only one way on.
  const CallSite* way = only_site(*caller, [&](const CallSite& site) { return site.address == address; });
  while (way != nullptr && way->callee && jumps.size() < kMaxTailCalls) {
    if (way->is_jump) jumps.insert(jumps.begin(), {way->address, true});
    if (is_named(*way->callee, watched)) return jumps;
    const uint64_t entry = entry_of(*way->callee, symbols_);
    const Dwarf_Die* function = debug_info_.function_at(entry);
    if (function == nullptr) break;
    if (first_callee.empty()) first_callee = {{entry, false}};
    way = only_site(*function, [](const CallSite& site) { return site.is_jump; });
  }
  return first_callee;
}

}  // namespace whofreed::report
