#include "shim/loader/dynamic_section.h"

#include "common/elf/gnu_hash.h"
#include "shim/base/memory.h"

namespace whofreed {

DynamicSection::DynamicSection(uintptr_t bias, const Elf64_Dyn* entries)
    : bias_(bias),
      entries_(entries),
      symbols_(pointer_to<Elf64_Sym>(address(DT_SYMTAB))),
      names_(pointer_to<char>(address(DT_STRTAB))),
      versions_(pointer_to<uint16_t>(address(DT_VERSYM))),
      gnu_table_(pointer_to<uint32_t>(address(DT_GNU_HASH))) {}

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

Elf64_Sym* DynamicSection::search_gnu_table(std::string_view name) const {
  const uint32_t hash = elf::gnu_hash(name);
  const uint32_t bucket_count = gnu_table_[0];
  const uint32_t first_hashed = gnu_table_[1];
  const uint32_t* buckets =
      gnu_table_ + 4 + size_t{2} * gnu_table_[2];  // after the header and the Bloom filter
  uint32_t index = bucket_count == 0 ? 0 : buckets[hash % bucket_count];
  if (index == 0) return nullptr;
  for (;; ++index) {
    const uint32_t chained = buckets[bucket_count + index - first_hashed];
    if ((chained | 1) == (hash | 1) && defines(index, name)) return &symbols_[index];
    if ((chained & 1) != 0) return nullptr;
  }
}

Elf64_Sym* DynamicSection::definition(std::string_view name) const {
  if (gnu_table_ != nullptr) return search_gnu_table(name);
  const size_t count = symbol_count();
  for (size_t index = 1; index < count; ++index) {
    if (defines(index, name)) return &symbols_[index];
  }
  return nullptr;
}

uintptr_t DynamicSection::resolve(std::string_view name) const {
  const Elf64_Sym* found = definition(name);
  if (found == nullptr) return 0;
  const uintptr_t target = bias_ + found->st_value;
  return ELF64_ST_TYPE(found->st_info) == STT_GNU_IFUNC ? pointer_to<uintptr_t()>(target)() : target;
}

}  // namespace whofreed
