#pragma once

#include "common/elf/elf_file.h"

namespace whofreed::elf {

struct Extent {
  uint64_t start = 0;
  uint64_t size = 0;
};

// The function that has `address` in it, by the unwind tables or else a symbol. Its size is 0 if neither
// says.
Extent function_around(const ElfFile& file, uint64_t address);

}  // namespace whofreed::elf
