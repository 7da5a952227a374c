#include "shim/loader/dynamic_section.h"

#include "shim/base/memory.h"

namespace whofreed {

DynamicSection::DynamicSection(uintptr_t bias, const Elf64_Dyn* entries)
    : bias_(bias),
      entries_(entries),
      symbols_(pointer_to<Elf64_Sym>(address(DT_SYMTAB))),
      names_(pointer_to<char>(address(DT_STRTAB))),
      versions_(pointer_to<uint16_t>(address(DT_VERSYM))) {
  // Nothing says how long it is. The loader relies on its chains to end, too.
  if (const auto* words = pointer_to<uint32_t>(address(DT_GNU_HASH)))
    gnu_table_ = elf::GnuHashTable({words, UINT32_MAX});
}

uint64_t DynamicSection::value(int64_t tag) const {
  for (const Elf64_Dyn* entry = entries_; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

uintptr_t DynamicSection::address(int64_t tag) const {
  // glibc adds the bias in place for some tags, and only where the section is writable.
  const uintptr_t given = value(tag);
  return given != 0 && given < bias_ ? given + bias_ : given;
}

size_t DynamicSection::symbol_count() const {
  const auto* table = pointer_to<uint32_t>(address(DT_HASH));
  return table != nullptr ? table[1] : 0;
}

bool DynamicSection::defines(size_t index, std::string_view wanted) const {
  constexpr uint16_t kHiddenVersion = 0x8000;
  return symbols_[index].st_shndx != SHN_UNDEF &&
         (versions_ == nullptr || (versions_[index] & kHiddenVersion) == 0) &&
         name(symbols_[index]) == wanted;
}

Elf64_Sym* DynamicSection::definition(std::string_view name) const {
  Elf64_Sym* found = nullptr;
  const auto consider = [&](size_t index) {
    if (found == nullptr && defines(index, name)) found = &symbols_[index];
  };
  if (gnu_table_.exists()) {
    gnu_table_.find(elf::gnu_hash(name), consider);
  } else {
    for (size_t index = 1, count = symbol_count(); index < count && found == nullptr; ++index)
      consider(index);
  }
  return found;
}

uintptr_t DynamicSection::resolve(std::string_view name) const {
  const Elf64_Sym* found = definition(name);
  if (found == nullptr) return 0;
  const uintptr_t target = bias_ + found->st_value;
  return ELF64_ST_TYPE(found->st_info) == STT_GNU_IFUNC ? pointer_to<uintptr_t()>(target)() : target;
}

}  // namespace whofreed
