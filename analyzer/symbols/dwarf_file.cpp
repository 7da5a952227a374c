#include "analyzer/symbols/dwarf_file.h"

#include <stdexcept>

#include "analyzer/regular_file.h"

namespace whofreed::report {

DwarfFile::DwarfFile(const std::string& path) {
  elf_version(EV_CURRENT);
  const RegularFile file(path);
  if (const elf::ElfFile contents(path.c_str()); InflatedDwarf::is_needed_for(contents)) {
    const std::span bytes = inflated_.emplace(contents).bytes();
    elf_.reset(elf_memory(bytes.data(), bytes.size()));
  } else {
    elf_.reset(elf_begin(file.descriptor(), ELF_C_READ_MMAP, nullptr));
  }
  if (elf_) dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
  if (!dwarf_) throw std::runtime_error("has debug information that cannot be read");
  if (!inflated_) elf_cntl(elf_.get(), ELF_C_FDREAD);
}

}  // namespace whofreed::report
