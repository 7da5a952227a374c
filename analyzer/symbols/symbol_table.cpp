#include "analyzer/symbols/symbol_table.h"

#include <stdexcept>

#include "analyzer/regular_file.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

// libdw's own search would open whatever path a file names, and ask a server.
constexpr Dwfl_Callbacks kNoSearch{.find_debuginfo = [](auto...) { return -1; }};

}  // namespace

template <typename Visit>
void SymbolTable::for_each_symbol(Visit visit) {
  // Backwards, so that a global name wins over a local alias.
  for (int index = dwfl_module_getsymtab(module_) - 1; index > 0; --index) {
    GElf_Sym symbol;
    GElf_Addr address = 0;
    GElf_Word section = SHN_UNDEF;
    const char* name = dwfl_module_getsym_info(module_, index, &symbol, &address, &section, nullptr, nullptr);
    if (name != nullptr && section != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) != STT_TLS)
      visit(name, address, symbol.st_size);
  }
}

SymbolTable::SymbolTable(const std::string& path) : session_(dwfl_begin(&kNoSearch), &dwfl_end) {
  try {
    RegularFile file(path);
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), file.descriptor(), 0, true);
    if (module_ != nullptr) file.release();
  } catch (const std::runtime_error&) {
    return;
  }
  dwfl_report_end(session_.get(), nullptr, nullptr);
  for_each_symbol(
      [&](const char* name, uint64_t address, uint64_t size) { names_.add(address, address + size, name); });
}

std::string SymbolTable::name_at(uint64_t address) {
  const char* const* name = names_.find(address);
  return name != nullptr ? demangle(*name) : "";
}

std::vector<std::string> SymbolTable::aliases_at(uint64_t address) {
  constexpr size_t kMostAliases = 16;
  std::vector<std::string_view> aliases;
  for (const auto& range : names_.find_all(address)) {
    const std::string_view name = range.value;
    aliases.push_back(name.substr(0, name.find('@')));
  }
  std::stable_sort(aliases.begin(), aliases.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  aliases.resize(std::min(aliases.size(), kMostAliases));
  return {aliases.begin(), aliases.end()};
}

uint64_t SymbolTable::address_of(std::string_view symbol) {
  if (addresses_.empty()) {
    for_each_symbol([&](const char* name, uint64_t address, uint64_t) {
      uint64_t& known = addresses_.try_emplace(name, address).first->second;
      if (known != address) known = 0;
    });
  }
  const auto found = addresses_.find(symbol);
  return found != addresses_.end() ? found->second : 0;
}

}  // namespace whofreed::report
