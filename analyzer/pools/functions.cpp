#include "analyzer/pools/functions.h"

#include <set>

#include "common/elf/debug_file.h"

namespace whofreed::report {

std::vector<DefinedFunction> functions_of(const std::string& path) {
  std::set<std::string_view> symbols;
  const auto collect = [&](const elf::SymbolTable& table) {
    for (const Elf64_Sym& entry : table.symbols) {
      if (elf::is_defined_function(entry)) symbols.insert(pools::split_symbol(table.name_of(entry)).base);
    }
  };
  const elf::ElfFile file(path.c_str());
  const auto debug = file.section_of_type(SHT_SYMTAB) == nullptr ? elf::find_debug_file(file, path) : nullptr;
  collect(file.symbols(SHT_DYNSYM));
  collect((debug != nullptr ? *debug : file).symbols(SHT_SYMTAB));

  std::vector<DefinedFunction> functions;
  for (const std::string_view symbol : symbols) {
    if (!pools::leading_name(symbol).empty())
      functions.push_back({std::string(symbol), pools::source_name_of(symbol)});
  }
  return functions;
}

size_t own_name_start(std::string_view name) {
  const size_t colon = pools::rfind_outside(name, ':');
  return colon == std::string_view::npos ? 0 : colon + 1;
}

}  // namespace whofreed::report
