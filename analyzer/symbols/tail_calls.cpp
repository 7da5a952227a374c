#include "analyzer/symbols/tail_calls.h"

#include <dwarf.h>

#include <algorithm>

#include "analyzer/symbols/dwarf_entries.h"
#include "analyzer/symbols/dwarf_names.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

struct CallSite {
  uint64_t address = 0;  // inside the instruction
  bool is_jump = false;
  std::optional<Dwarf_Die> callee;  // none for an indirect call
};

// DWARF 5 renamed all that GCC had added to DWARF 4.
CallSite read_call_site(Dwarf_Die die) {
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
std::vector<CallSite> call_sites(Dwarf_Die function, Test wanted) {
  std::vector<CallSite> sites;
  for_each_descendant(function, [&](Dwarf_Die die) {
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
      if (const CallSite site = read_call_site(die); wanted(site)) sites.push_back(site);
    }
    return tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine;
  });
  return sites;
}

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
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  return dwarf_ranges(&callee, 0, &base, &begin, &end) > 0 ? begin : symbols.address_of(symbol_name(callee));
}

}  // namespace

std::vector<TailCall> find_tail_calls(DebugInfo& debug_info, SymbolTable& symbols, uint64_t address,
                                      std::string_view watched) {
  const Dwarf_Die* caller = debug_info.function_at(address);
  if (caller == nullptr) return {};
  std::vector<CallSite> ways =
      call_sites(*caller, [&](const CallSite& site) { return site.address == address; });
  std::vector<TailCall> jumps;
  std::vector<TailCall> first_callee;
  // Follow the calls for as long as there is only one way on.
  while (ways.size() == 1 && ways.front().callee && jumps.size() < kMaxTailCalls) {
    const CallSite way = ways.front();
    if (way.is_jump) jumps.insert(jumps.begin(), {way.address, true});
    if (is_named(*way.callee, watched)) return jumps;
    const uint64_t entry = entry_of(*way.callee, symbols);
    const Dwarf_Die* function = debug_info.function_at(entry);
    if (function == nullptr) break;
    if (first_callee.empty()) first_callee = {{entry, false}};
    ways = call_sites(*function, [](const CallSite& site) { return site.is_jump; });
  }
  return first_callee;
}

}  // namespace whofreed::report
