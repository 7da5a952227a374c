#pragma once

#include <memory>
#include <span>

#include "common/elf/elf_file.h"

namespace whofreed::report {

// An ELF file in memory with the parts of a file's compressed DWARF that give functions and lines.
//
// libdw would inflate all sections, one after the other, with zlib. For a distribution's large C++ program
// that takes many seconds, much of them for the locations of variables.
class InflatedDwarf {
 public:
  // Throws std::runtime_error, which completes "<file> ...".
  explicit InflatedDwarf(const elf::ElfFile& file);

  static bool is_needed_for(const elf::ElfFile& file);

  [[nodiscard]] std::span<char> bytes() const { return {memory_.get(), memory_.get_deleter().size}; }

 private:
  struct Unmap {
    size_t size;
    void operator()(char* start) const;
  };

  std::unique_ptr<char, Unmap> memory_;
};

}  // namespace whofreed::report
