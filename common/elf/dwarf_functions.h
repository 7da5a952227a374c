// As much of .debug_info as tells which functions were inlined where, for code that cannot have libdw.
#pragma once

#include <functional>

#include "common/elf/elf_file.h"

namespace whofreed::elf {

// The entry of a function, or of an inlined copy of one.
struct DwarfFunction {
  uint64_t offset = 0;
  uint64_t origin = 0;  // the offset of the entry that it is an instance or the definition of, or 0
  size_t depth = 0;     // in the tree of all entries
  std::string_view name;
  std::string_view owner;   // the class that it is declared in
  std::string_view symbol;  // only where that is not the name, and not always then
  bool is_inlined_copy = false;
  bool has_code = false;
};

// In the order of the file. False if some may be missing: the information is absent, compressed, split into
// several files, or damaged.
bool for_each_dwarf_function(const ElfFile& file, const std::function<void(const DwarfFunction&)>& visit);

}  // namespace whofreed::elf
