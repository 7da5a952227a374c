#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <optional>
#include <vector>

#include "analyzer/symbols/address_map.h"
#include "analyzer/symbols/dwarf_names.h"
#include "analyzer/symbols/frame.h"

namespace whofreed::report {

// Looks addresses up in DWARF, which must outlive this.
//
// It keeps its own indexes, since libdw finds units only through .debug_aranges, which Clang does not
// write, and its scope search misses nested functions and calls that were inlined across units.
class DebugInfo {
 public:
  // `path` is that of its file.
  DebugInfo(Dwarf* dwarf, std::string path);

  // Function, file and line of each call in progress at `address`, innermost first; none if unknown.
  std::vector<Frame> frames_at(uint64_t address);

  // The function whose code covers the address, or null.
  const Dwarf_Die* function_at(uint64_t address);

  // The entry that holds the functions, for each unit.
  std::vector<Dwarf_Die> units();
  const std::string& name_of(Dwarf_Die function) { return names_.of(function); }

 private:
  // Each part is read when it is first needed.
  struct Unit {
    Dwarf_Die lines;                   // has the line table
    std::optional<Dwarf_Die> entries;  // has the functions: the same, or its part in a .dwo file
    std::optional<AddressMap<Dwarf_Die>> outer_functions;
    std::optional<AddressMap<Dwarf_Die>> all_functions;
  };

  Dwarf_Die entries_of(Unit& unit);
  const Dwarf_Die* call_inlined_at(Dwarf_Die caller, uint64_t address);

  std::string path_;
  std::vector<Unit> units_;
  AddressMap<size_t> unit_indexes_;
  FunctionNames names_;
  // By the address of their caller's entry. A large function is asked about thousands of times.
  std::map<const void*, std::vector<AddressMap<Dwarf_Die>::Range>> inlined_calls_;
};

}  // namespace whofreed::report
