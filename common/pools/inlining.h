#pragma once

#include <span>

#include "common/elf/elf_file.h"
#include "common/pools/description.h"

namespace whofreed::pools {

// What the debug information of the module at `path` says of each of these functions. A copy inside one of
// them does not count, since that call is seen. It reads all of that information, some times over.
std::vector<Inlining> inlining_of(std::span<const std::string_view> symbols, const elf::ElfFile& file,
                                  std::string_view path);

}  // namespace whofreed::pools
