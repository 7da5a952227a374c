#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/elf/elf_file.h"

namespace whofreed::elf {

inline constexpr const char* kDebugRoot = "/usr/lib/debug";

// `build_id` is raw bytes, and not empty.
std::string path_by_build_id(std::string_view root, std::string_view build_id);

// The file name in .gnu_debuglink, or nothing.
std::string_view debug_link_of(const ElfFile& module);

// Where GDB would look for the debug file of the module at `path`, with `root` for kDebugRoot.
std::vector<std::string> debug_file_places(const ElfFile& module, std::string_view path,
                                           std::string_view root);

// By build id, or else by the CRC in the module's link.
bool is_debug_file_of(const ElfFile& debug, const ElfFile& module);

// The separate file that has the .symtab which was stripped from `module`, looked for as GDB does: by build
// id, then by .gnu_debuglink. Null if there is none.
std::unique_ptr<ElfFile> find_debug_file(const ElfFile& module, std::string_view path);

}  // namespace whofreed::elf
