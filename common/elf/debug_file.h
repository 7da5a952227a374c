#pragma once

#include <memory>

#include "common/elf/elf_file.h"

namespace whofreed::elf {

// The separate file that has the .symtab which was stripped from `module`, looked for as GDB does: by build
// id, then by .gnu_debuglink. Null if there is none.
std::unique_ptr<ElfFile> find_debug_file(const ElfFile& module, std::string_view path);

}  // namespace whofreed::elf
