#pragma once

#include "common/elf/elf_file.h"
#include "shim/loader/modules.h"

namespace whofreed {

// Looks in a new module for the functions that --guard names.
void find_guarded_functions(const Module& module, const elf::ElfFile& file);

}  // namespace whofreed
