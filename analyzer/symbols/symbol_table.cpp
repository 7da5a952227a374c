#include "analyzer/symbols/symbol_table.h"

#include <algorithm>

#include "analyzer/symbols/names.h"

namespace whofreed::report {

SymbolTable::SymbolTable(Dwfl_Module* module) {
  // Backwards, so that a global name wins over a local alias.
  for (int index = dwfl_module_getsymtab(module) - 1; index > 0; --index) {
    GElf_Sym symbol;
    GElf_Addr address = 0;
    GElf_Word section = SHN_UNDEF;
    const char* name = dwfl_module_getsym_info(module, index, &symbol, &address, &section, nullptr, nullptr);
    if (name == nullptr || section == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) == STT_TLS) continue;
    if (auto* aliases = names_.add(address, address + symbol.st_size, {})) aliases->push_back(name);
    uint64_t& known = addresses_.try_emplace(name, address).first->second;
    if (known != address) known = 0;
  }
}

std::string SymbolTable::name_at(uint64_t address) const {
  const auto* names = names_.find(address);
  return names != nullptr ? demangle(names->front()) : "";
}

std::vector<std::string> SymbolTable::aliases_at(uint64_t address) const {
  constexpr size_t kMostAliases = 16;
  std::vector<std::string> aliases;
  if (const auto* names = names_.find(address)) {
    for (const std::string_view name : *names) aliases.emplace_back(name.substr(0, name.find('@')));
  }
  std::stable_sort(aliases.begin(), aliases.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  aliases.resize(std::min(aliases.size(), kMostAliases));
  return aliases;
}

uint64_t SymbolTable::address_of(std::string_view symbol) const {
  const auto found = addresses_.find(symbol);
  return found != addresses_.end() ? found->second : 0;
}

}  // namespace whofreed::report
