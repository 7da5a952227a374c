#pragma once

#include "common/elf/elf_file.h"
#include "shim/loader/modules.h"

namespace whofreed {

bool are_pool_descriptions_loaded();

// Finds the described functions in a module that has just been loaded, and patches them. Needs the lock and
// the side stack.
void hook_pools(const link_map& object, const Module& module, const elf::ElfFile& file);

}  // namespace whofreed
