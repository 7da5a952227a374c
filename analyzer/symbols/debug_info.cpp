#include "analyzer/symbols/debug_info.h"

#include <dwarf.h>

#include <filesystem>

#include "analyzer/symbols/dwarf_entries.h"

namespace whofreed::report {
namespace {

// Calls visit(begin, end) for each.
template <typename Visit>
void for_each_range(Dwarf_Die die, Visit visit) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &begin, &end)) > 0;) visit(begin, end);
}

template <typename Value>
void add_ranges(Dwarf_Die die, const Value& value, AddressMap<Value>& map) {
  for_each_range(die, [&](uint64_t begin, uint64_t end) { map.add(begin, end, value); });
}

// Without those that were inlined into them.
std::vector<AddressMap<Dwarf_Die>::Range> calls_inlined_into(Dwarf_Die caller) {
  std::vector<AddressMap<Dwarf_Die>::Range> calls;
  for_each_descendant(caller, [&](Dwarf_Die die) {
    if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
      for_each_range(die, [&](uint64_t begin, uint64_t end) { calls.push_back({begin, end, die}); });
    // Blocks are entered whatever their ranges, which optimisers often leave out.
    return dwarf_tag(&die) == DW_TAG_lexical_block;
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

template <typename Enter>
AddressMap<Dwarf_Die> functions_in(Dwarf_Die unit, Enter enter) {
  AddressMap<Dwarf_Die> functions;
  for_each_descendant(unit, [&](Dwarf_Die die) {
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_subprogram) add_ranges(die, die, functions);
    return enter(tag) && dwarf_haschildren(&die) > 0;
  });
  return functions;
}

// libdw opens these without looking, and would wait at a FIFO for ever.
bool has_harmless_split_files(Dwarf_Die skeleton, const std::string& path) {
  const auto text = [&](unsigned name) {
    Dwarf_Attribute attribute;
    const char* value = dwarf_formstring(dwarf_attr(&skeleton, name, &attribute));
    return std::string(value != nullptr ? value : "");
  };
  std::error_code ignored;
  const std::filesystem::path real = std::filesystem::canonical(path, ignored);
  const auto is_harmless = [&](const std::filesystem::path& place) {
    return !std::filesystem::is_other(place, ignored);
  };
  for (const std::string& name : {text(DW_AT_dwo_name), text(DW_AT_GNU_dwo_name)}) {
    if (!is_harmless(real.parent_path() / name) ||
        !is_harmless(real.parent_path() / text(DW_AT_comp_dir) / name))
      return false;
  }
  return is_harmless(real.string() + ".dwp");
}

}  // namespace

DebugInfo::DebugInfo(Dwarf* dwarf, std::string path) : path_(std::move(path)) {
  Dwarf_CU* position = nullptr;
  Dwarf_Die unit;
  while (dwarf_get_units(dwarf, position, &position, nullptr, nullptr, &unit, nullptr) == 0) {
    if (unit.addr == nullptr) continue;
    add_ranges(unit, units_.size(), unit_indexes_);
    units_.push_back({unit});
  }
}

std::vector<Frame> DebugInfo::frames_at(uint64_t address) {
  const size_t* index = unit_indexes_.find(address);
  if (index == nullptr) return {};
  const Dwarf_Die lines = units_[*index].lines;
  std::vector<Frame> frames{position_at(lines, address)};
  const Dwarf_Die* function = function_at(address);
  if (function == nullptr) return frames;
  std::vector<Dwarf_Die> calls{*function};
  while (const Dwarf_Die* inner = call_inlined_at(calls.back(), address)) calls.push_back(*inner);
  for (; !calls.empty(); calls.pop_back()) {
    frames.back().function = name_of(calls.back());
    frames.back().inlined = calls.size() > 1;
    if (const char* plain = dwarf_diename(&calls.back()); plain != nullptr && calls.size() > 1)
      frames.back().symbols = {plain};
    frames.back().symbols.emplace_back(symbol_name(calls.back()));
    if (calls.size() > 1) frames.push_back(position_of_call(lines, calls.back()));
  }
  return frames;
}

const Dwarf_Die* DebugInfo::function_at(uint64_t address) {
  const size_t* index = unit_indexes_.find(address);
  if (index == nullptr) return nullptr;
  Unit& unit = units_[*index];
  // Few functions lie inside a type or another function, which are nearly all of a C++ unit.
  if (!unit.outer_functions)
    unit.outer_functions = functions_in(entries_of(unit), [](int tag) { return tag == DW_TAG_namespace; });
  if (const Dwarf_Die* function = unit.outer_functions->find(address)) return function;
  if (!unit.all_functions) unit.all_functions = functions_in(entries_of(unit), [](int) { return true; });
  return unit.all_functions->find(address);
}

std::vector<Dwarf_Die> DebugInfo::units() {
  std::vector<Dwarf_Die> all;
  all.reserve(units_.size());
  for (Unit& unit : units_) all.push_back(entries_of(unit));
  return all;
}

Dwarf_Die DebugInfo::entries_of(Unit& unit) {
  if (unit.entries) return *unit.entries;
  uint8_t type = 0;
  Dwarf_Die split{};
  dwarf_cu_info(unit.lines.cu, nullptr, &type, nullptr, nullptr, nullptr, nullptr, nullptr);
  if (type == DW_UT_skeleton && has_harmless_split_files(unit.lines, path_))
    dwarf_cu_info(unit.lines.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  return unit.entries.emplace(split.addr != nullptr ? split : unit.lines);
}

const Dwarf_Die* DebugInfo::call_inlined_at(Dwarf_Die caller, uint64_t address) {
  const auto [entry, is_new] = inlined_calls_.try_emplace(caller.addr);
  if (is_new) entry->second = calls_inlined_into(caller);
  for (const auto& [begin, end, call] : entry->second) {
    if (begin <= address && address < end) return &call;
  }
  return nullptr;
}

}  // namespace whofreed::report
