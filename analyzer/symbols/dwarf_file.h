#pragma once

#include <elfutils/libdw.h>

#include <optional>
#include <string>

#include "analyzer/symbols/inflated_dwarf.h"

namespace whofreed::report {

// The DWARF of one file, open in libdw. It keeps no descriptor.
class DwarfFile {
 public:
  // Throws std::runtime_error, which completes "<file> ...".
  explicit DwarfFile(const std::string& path);

  [[nodiscard]] Dwarf* get() const { return dwarf_.get(); }

 private:
  std::optional<InflatedDwarf> inflated_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, &elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_{nullptr, &dwarf_end};
};

}  // namespace whofreed::report
