#pragma once

#include <span>
#include <utility>

#include "shim/base/memory.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/symbols.h"

namespace whofreed::leaks {

// Calls `visit(name, slot)` for each place where the loader puts the address of another module's symbol.
template <typename Visit>
void for_each_import(const link_map& object, Visit visit) {
  const DynamicSection module(object);
  for (const auto& [address_tag, size_tag] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}}) {
    const std::span table(pointer_to<Elf64_Rela>(module.address(address_tag)),
                          module.value(size_tag) / sizeof(Elf64_Rela));
    for (const Elf64_Rela& entry : table) {
      const size_t index = ELF64_R_SYM(entry.r_info);
      if (index != 0 && module.symbol(index).st_shndx == SHN_UNDEF)
        visit(std::string_view(module.name(module.symbol(index))), object.l_addr + entry.r_offset);
    }
  }
}

// By any module. Needs the lock.
template <typename Wanted>
bool is_any_imported(Wanted wanted) {
  bool is_found = false;
  for (const link_map* object = first_object(); object != nullptr; object = object->l_next) {
    if (object->l_ld == nullptr) continue;
    for_each_import(*object, [&](std::string_view name, uintptr_t) { is_found = is_found || wanted(name); });
  }
  return is_found;
}

}  // namespace whofreed::leaks
