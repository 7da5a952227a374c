#include "shim/heap/private_operators.h"

#include "common/elf/elf_file.h"

#include "shim/base/word_map.h"

#include "shim/loader/modules.h"
#include "shim/loader/symbols.h"

namespace whofreed {
namespace {

enum Trait : uint64_t {
  kRead = 1U << 0,
  kMayBeCxx = 1U << 1,
  kHasAllSymbols = 1U << 2,
  kExportsOperators = 1U << 3,
  kHidesOperators = 1U << 4,
  kImportsNew = 1U << 5,
  kImportsNewArray = 1U << 6,
  kImportsDelete = 1U << 7,
};

constinit WordMap traits_by_module;

uint64_t traits_of_symbol(const Elf64_Sym& symbol, std::string_view name) {
  if (!name.starts_with("_Z")) return 0;
  const bool is_placement = name.ends_with("mPv") || name.ends_with("PvS_");
  const bool is_new = name.starts_with("_Znwm");
  const bool is_new_array = name.starts_with("_Znam");
  if (is_placement || !(is_new || is_new_array || name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv")))
    return kMayBeCxx;
  if (symbol.st_shndx != SHN_UNDEF)
    return ELF64_ST_BIND(symbol.st_info) == STB_LOCAL ? kHidesOperators : kExportsOperators;
  if (is_new) return kMayBeCxx | kImportsNew;
  return kMayBeCxx | (is_new_array ? kImportsNewArray : kImportsDelete);
}

uint64_t read_traits(const Module& module) {
  const elf::ElfFile file(module.path.data());
  uint64_t traits = 0;
  if (file.sections().empty() || file.section_named(".gcc_except_table") != nullptr) traits |= kMayBeCxx;
  if (file.section_of_type(SHT_SYMTAB) != nullptr) traits |= kHasAllSymbols;
  for (const elf::SymbolTable& table : {file.symbols(SHT_SYMTAB), file.symbols(SHT_DYNSYM)}) {
    for (const Elf64_Sym& symbol : table.symbols) traits |= traits_of_symbol(symbol, table.name_of(symbol));
  }
  return traits;
}

uint64_t traits_of(const Module* module) {
  // glibc is C, for all its exception tables, and the kernel's module has no file.
  if (module == nullptr || module->is_shim || module == module_of(libc_object()) ||
      module->path.starts_with("linux-vdso"))
    return 0;
  if (const uint64_t known = traits_by_module.find(module->id)) return known;
  const uint64_t traits = read_traits(*module) | kRead;
  traits_by_module.store(module->id, traits);
  return traits;
}

// Stripping removes the operators' names, and link-time inlining the operators. Then only an import shows
// that the module uses the public ones.
bool may_hide_operators(uint64_t traits, bool is_array) {
  if ((traits & kHidesOperators) != 0) return true;
  const uint64_t proof = (traits & kHasAllSymbols) != 0 ? kImportsNew | kImportsNewArray | kImportsDelete
                                                        : (is_array ? kImportsNewArray : kImportsNew);
  return (traits & kMayBeCxx) != 0 && (traits & (proof | kExportsOperators)) == 0;
}

struct Ends {
  const Module* caller;
  const Module* callee;  // null if the instruction does not say
};

Ends ends_of(SiteId site) {
  std::array<trace::Frame, kMaxDepth> buffer;
  const std::span frames = sites.frames(site, buffer);
  const Module* caller = frames.empty() ? nullptr : module_by_id(static_cast<ModuleId>(frames[0].module()));
  if (caller == nullptr || !caller->is_loaded) return {caller, nullptr};
  return {caller, module_at(call_target(frames[0].address() + 1))};
}

}  // namespace

bool has_own_operators(SiteId site) {
  const Ends ends = ends_of(site);
  return ((traits_of(ends.caller) | traits_of(ends.callee)) & (kExportsOperators | kHidesOperators)) != 0;
}

bool may_be_private_operator(SiteId site, bool is_array) {
  const Ends ends = ends_of(site);
  if (site == 0 || has_own_operators(site) || may_hide_operators(traits_of(ends.caller), is_array))
    return true;
  if (ends.callee != nullptr && ends.callee->is_shim) return false;
  // Something between the caller and the shim jumped on and left no frame, and it may be in any module.
  for (const link_map* object = first_object(); object != nullptr; object = object->l_next) {
    if (may_hide_operators(traits_of(module_of(*object)), is_array)) return true;
  }
  return false;
}

}  // namespace whofreed
