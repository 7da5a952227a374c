#include "hooks/guard/search.h"

#include "common/elf/debug_file.h"
#include "common/pools/names.h"
#include "common/scanning.h"
#include "shim/guard/rules.h"

namespace whofreed {
namespace {

std::string bare(std::string_view name) {
  if (name.ends_with(" const")) name.remove_suffix(std::string_view(" const").size());
  if (name.ends_with(')') && !name.ends_with("operator()"))
    name = {name.data(), pools::rfind_outside(name, '(')};
  return pools::canonical(pools::without_templates(name));
}

// A symbol, or a source name with as many of its scopes as the user likes.
class WantedName {
 public:
  explicit WantedName(std::string_view name) : symbol_(name), scoped_("::" + bare(name)) {
    identifier_ = scoped_.c_str() + scoped_.rfind("::") + 2;
    if (identifier_.starts_with('~')) identifier_.remove_prefix(1);
    if (identifier_.starts_with("operator")) identifier_ = {};
  }

  [[nodiscard]] bool is(std::string_view symbol) const {
    const std::string_view base = pools::split_symbol(symbol).base;
    if (base == symbol_ || is_fortran_external(base)) return true;
    return base.find(identifier_) != std::string_view::npos &&
           ("::" + bare(pools::source_name_of(base).name)).ends_with(scoped_);
  }

 private:
  // Outside a module, resize is "resize_".
  [[nodiscard]] bool is_fortran_external(std::string_view symbol) const {
    return consume(symbol, symbol_) && symbol == "_";
  }

  std::string_view symbol_;
  std::string scoped_;
  std::string_view identifier_;  // any symbol that it names spells this
};

void search_table(const Module& module, const elf::SymbolTable& table) {
  for (const ActiveRule& rule : guard_rules()) {
    if (rule.by != GuardRule::By::Function) continue;
    const WantedName wanted(rule.name);
    for (const Elf64_Sym& symbol : table.symbols) {
      const uintptr_t start = module.bias + symbol.st_value;
      if (elf::is_defined_function(symbol) && wanted.is(table.name_of(symbol)))
        add_guarded_function(rule, start, start + symbol.st_size);
    }
  }
}

}  // namespace

void find_guarded_functions(const Module& module, const elf::ElfFile& file) {
  if (!sites.has_watcher()) return;
  const elf::SymbolTable all = file.symbols(SHT_SYMTAB);
  if (!all.symbols.empty()) return search_table(module, all);
  search_table(module, file.symbols(SHT_DYNSYM));
  if (const auto debug = elf::find_debug_file(file, module.path))
    search_table(module, debug->symbols(SHT_SYMTAB));
}

}  // namespace whofreed
