// Finds the files of a module on this machine. Each is checked to be of the very build that was loaded.
#pragma once

#include <string>

#include "analyzer/symbols/search.h"
#include "analyzer/trace/model.h"
#include "common/elf/elf_file.h"

namespace whofreed::report {

struct Located {
  std::string path;     // empty if there is none
  std::string problem;  // without a path: "<file> ...", if there is something to say
  uint64_t modified_at = 0;
  bool is_from_server = false;
};

// The module's file or, failing that, its debug file.
Located locate_binary(const Module& module, const SymbolSearch& search);

// The file with the DWARF of the module whose binary is at `path`, which may be that one.
Located locate_debug_file(const Module& module, const std::string& path, const SymbolSearch& search);

// The file into which dwz moved what the debug file at `path` shares with others. Neither a path nor a
// problem if it needs none.
Located locate_shared_part(const std::string& path, const SymbolSearch& search);

}  // namespace whofreed::report
