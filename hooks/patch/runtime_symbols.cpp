#include "hooks/patch/runtime_symbols.h"

#include <algorithm>
#include <array>

#include "common/trace_format.h"
#include "shim/base/lock.h"
#include "shim/base/word_map.h"

namespace whofreed {
namespace {

constinit WordMap hook_by_place;

bool may_be_a_runtimes(std::span<const char> names, size_t offset) {
  constexpr std::array<std::string_view, 7> kPrefixes{
      "PMPI", "MPIR_Err_create", "ompi_mpi_", "cuda", "__cuda", "hip", "__hip"};
  const std::string_view rest(names.data() + offset, names.size() - offset);
  return !rest.starts_with("_Z") &&
         std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](std::string_view prefix) { return rest.starts_with(prefix); });
}

}  // namespace

RuntimeSymbols::RuntimeSymbols(const link_map& object, const Module& module, const elf::ElfFile& file)
    : object_(object), module_(module), exported_(object) {
  const elf::SymbolTable table = file.symbols(SHT_SYMTAB);
  for (const Elf64_Sym& symbol : table.symbols) {
    if (symbol.st_shndx != SHN_UNDEF && symbol.st_name < table.names.size() &&
        may_be_a_runtimes(table.names, symbol.st_name))
      locals_.push_back({table.name_of(symbol), &symbol});
  }
  std::sort(locals_.begin(), locals_.end(), [](const Local& a, const Local& b) { return a.name < b.name; });
}

Definition RuntimeSymbols::find(std::string_view name, unsigned type) const {
  const Elf64_Sym* symbol = exported_.definition(name);
  if (symbol == nullptr) {
    const auto local = std::partition_point(locals_.begin(), locals_.end(),
                                            [&](const Local& each) { return each.name < name; });
    if (local != locals_.end() && local->name == name) symbol = local->symbol;
  }
  const uintptr_t address = symbol != nullptr ? module_.bias + symbol->st_value : 0;
  if (symbol == nullptr || !module_.contains(address) || ELF64_ST_TYPE(symbol->st_info) != type) return {};
  return {&object_, address, symbol->st_size};
}

RuntimeHook* hook_at(const Module& module, uintptr_t address) {
  return pointer_to<RuntimeHook>(hook_by_place.find(trace::Frame::of(module.id, address).bits));
}

bool install_hook(RuntimeHook& hook, const Module& module, const Definition& function, void (*thunk)()) {
  if (hook_at(module, function.address) == nullptr &&
      (!hook.patch.prepare(function.address, function.size, thunk, &hook).empty() ||
       !hook_by_place.store(trace::Frame::of(module.id, function.address).bits, address_of(&hook))))
    return false;
  keep_vectors_aside();
  return hook.patch.apply().empty();
}

}  // namespace whofreed
