#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <vector>

#include "analyzer/symbols/address_map.h"
#include "analyzer/symbols/frame.h"

namespace whofreed::report {

// Looks addresses up in DWARF, which must outlive this.
//
// It keeps its own indexes, since libdw finds units only through .debug_aranges, which Clang does not
// write, and its scope search misses nested functions and calls that were inlined across units.
class DebugInfo {
 public:
  explicit DebugInfo(Dwarf* dwarf);

  // Function, file and line of each call in progress at `address`, innermost first; none if unknown.
  std::vector<Frame> frames_at(uint64_t address);

  // The function whose code covers the address, or null.
  const Dwarf_Die* function_at(uint64_t address);

  // The entry that holds the functions, for each unit.
  [[nodiscard]] const std::vector<Dwarf_Die>& units() const { return roots_; }

 private:
  struct Unit {
    Dwarf_Die lines;    // has the line table
    Dwarf_Die entries;  // has the functions: the same, or its part in a .dwo file
  };

  const AddressMap<Dwarf_Die>& functions_of(const Unit& unit);
  const std::string& name_of(Dwarf_Die function);

  AddressMap<Unit> units_;
  std::vector<Dwarf_Die> roots_;
  std::map<const void*, AddressMap<Dwarf_Die>> functions_;
  std::map<const void*, std::string> names_;
};

}  // namespace whofreed::report
