#pragma once

#include <elf.h>
#include <link.h>

#include <cstdint>
#include <string_view>

#include "common/elf/gnu_hash.h"

namespace whofreed {

// A loaded object's dynamic section and symbols.
class DynamicSection {
 public:
  DynamicSection() = default;
  DynamicSection(uintptr_t bias, const Elf64_Dyn* entries);
  explicit DynamicSection(const link_map& object) : DynamicSection(object.l_addr, object.l_ld) {}

  // Both give 0 for a missing tag.
  [[nodiscard]] uint64_t value(int64_t tag) const;
  [[nodiscard]] uintptr_t address(int64_t tag) const;

  // The default version of `name`, if this object defines it. A PLT stub is no definition.
  [[nodiscard]] Elf64_Sym* definition(std::string_view name) const;

  // Where to call or read `name`; 0 if this object does not define it.
  [[nodiscard]] uintptr_t resolve(std::string_view name) const;

  // Only for an object with a DT_HASH table, which alone says how many symbols there are.
  template <typename Visit>
  void for_each_definition(Visit visit) const {
    for (size_t index = 1; index < symbol_count(); ++index) {
      if (symbols_[index].st_shndx != SHN_UNDEF) visit(name(symbols_[index]));
    }
  }

  [[nodiscard]] const Elf64_Sym& symbol(size_t index) const { return symbols_[index]; }
  [[nodiscard]] const char* name(const Elf64_Sym& symbol) const { return names_ + symbol.st_name; }

 private:
  [[nodiscard]] size_t symbol_count() const;
  [[nodiscard]] bool defines(size_t index, std::string_view name) const;

  uintptr_t bias_ = 0;
  const Elf64_Dyn* entries_ = nullptr;
  Elf64_Sym* symbols_ = nullptr;
  const char* names_ = nullptr;
  const uint16_t* versions_ = nullptr;
  elf::GnuHashTable gnu_table_;
};

}  // namespace whofreed
