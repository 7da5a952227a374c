#include "analyzer/symbols/debug_info.h"

#include <dwarf.h>

#include <filesystem>

#include "analyzer/symbols/dwarf_entries.h"
#include "analyzer/symbols/dwarf_names.h"

namespace whofreed::report {
namespace {

template <typename Value>
void add_ranges(Dwarf_Die die, const Value& value, AddressMap<Value>& map) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &begin, &end)) > 0;) {
    map.add(begin, end, value);
  }
}

// The function and the calls inlined into it at `address`, outermost first.
std::vector<Dwarf_Die> calls_at(Dwarf_Die function, uint64_t address) {
  std::vector<Dwarf_Die> calls{function};
  for_each_descendant(function, [&](Dwarf_Die die) {
    const bool holds = dwarf_tag(&die) == DW_TAG_inlined_subroutine && dwarf_haspc(&die, address) == 1;
    if (holds) calls.push_back(die);
    // Blocks are entered whatever their ranges, which optimisers often leave out.
    return holds || dwarf_tag(&die) == DW_TAG_lexical_block;
  });
  return calls;
}

std::string source_path(Dwarf_Die unit, const char* name) {
  if (name == nullptr) return "";
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  const std::filesystem::path base = folder != nullptr && *folder == '/' ? folder : "";
  return (base / name).lexically_normal();
}

Frame position_at(Dwarf_Die unit, uint64_t address) {
  Frame frame;
  if (Dwarf_Line* line = dwarf_getsrc_die(&unit, address)) {
    frame.file = source_path(unit, dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &frame.line);
  }
  return frame;
}

Frame position_of_call(Dwarf_Die unit, Dwarf_Die call) {
  Frame frame;
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr(&call, DW_AT_call_file, &attribute), &number) == 0 &&
      dwarf_getsrcfiles(&unit, &files, nullptr) == 0) {
    frame.file = source_path(unit, dwarf_filesrc(files, number, nullptr, nullptr));
  }
  if (dwarf_formudata(dwarf_attr(&call, DW_AT_call_line, &attribute), &number) == 0) {
    frame.line = static_cast<int>(number);
  }
  return frame;
}

}  // namespace

DebugInfo::DebugInfo(Dwarf* dwarf) {
  Dwarf_CU* position = nullptr;
  uint8_t type = 0;
  Unit unit{};
  while (dwarf_get_units(dwarf, position, &position, nullptr, &type, &unit.lines, &unit.entries) == 0) {
    if (type != DW_UT_skeleton || unit.entries.addr == nullptr) unit.entries = unit.lines;
    add_ranges(unit.lines, unit, units_);
    roots_.push_back(unit.entries);
  }
}

std::vector<Frame> DebugInfo::frames_at(uint64_t address) {
  const Unit* unit = units_.find(address);
  if (unit == nullptr) return {};
  std::vector<Frame> frames{position_at(unit->lines, address)};
  const Dwarf_Die* function = functions_of(*unit).find(address);
  if (function == nullptr) return frames;
  for (auto calls = calls_at(*function, address); !calls.empty(); calls.pop_back()) {
    frames.back().function = name_of(calls.back());
    frames.back().inlined = calls.size() > 1;
    if (const char* plain = dwarf_diename(&calls.back()); plain != nullptr && calls.size() > 1)
      frames.back().symbols = {plain};
    frames.back().symbols.emplace_back(symbol_name(calls.back()));
    if (calls.size() > 1) frames.push_back(position_of_call(unit->lines, calls.back()));
  }
  return frames;
}

const Dwarf_Die* DebugInfo::function_at(uint64_t address) {
  const Unit* unit = units_.find(address);
  return unit != nullptr ? functions_of(*unit).find(address) : nullptr;
}

const AddressMap<Dwarf_Die>& DebugInfo::functions_of(const Unit& unit) {
  const auto [entry, is_new] = functions_.try_emplace(unit.lines.addr);
  AddressMap<Dwarf_Die>& functions = entry->second;
  if (!is_new) return functions;
  for_each_descendant(unit.entries, [&](Dwarf_Die die) {
    if (dwarf_tag(&die) == DW_TAG_subprogram) add_ranges(die, die, functions);
    return dwarf_haschildren(&die) > 0;
  });
  return functions;
}

const std::string& DebugInfo::name_of(Dwarf_Die function) {
  const auto [entry, is_new] = names_.try_emplace(function.addr);
  if (is_new) entry->second = function_name(function);
  return entry->second;
}

}  // namespace whofreed::report
