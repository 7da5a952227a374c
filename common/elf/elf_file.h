// Sections and symbols of an ELF file. Nothing here allocates, and a damaged file only gives less.
#pragma once

#include <elf.h>

#include "common/elf/mapped_file.h"

namespace whofreed::elf {

struct SymbolTable {
  std::span<const Elf64_Sym> symbols;
  std::span<const char> names;

  [[nodiscard]] std::string_view name_of(const Elf64_Sym& symbol) const {
    return string_at(names, symbol.st_name);
  }
};

inline bool is_defined_function(const Elf64_Sym& symbol) {
  return ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF;
}

class ElfFile {
 public:
  // If `build_id` (raw bytes) is given and is not the file's, it has no sections.
  explicit ElfFile(const char* path, std::string_view build_id = {});

  [[nodiscard]] const MappedFile& file() const { return file_; }
  // A 64-bit one.
  [[nodiscard]] bool is_elf() const { return header_ != nullptr; }
  // Empty unless it is a 64-bit ELF file with section headers.
  [[nodiscard]] std::span<const Elf64_Shdr> sections() const { return sections_; }
  [[nodiscard]] const Elf64_Shdr* section_of_type(uint32_t type) const;
  [[nodiscard]] const Elf64_Shdr* section_named(std::string_view name) const;

  // Empty for null.
  template <typename T>
  [[nodiscard]] std::span<const T> contents(const Elf64_Shdr* section) const {
    if (section == nullptr || section->sh_type == SHT_NOBITS) return {};
    return file_.array<T>(section->sh_offset, section->sh_size);
  }

  // `type` is SHT_SYMTAB or SHT_DYNSYM.
  [[nodiscard]] SymbolTable symbols(uint32_t type) const;
  // Raw bytes.
  [[nodiscard]] std::string_view build_id() const;
  [[nodiscard]] std::string_view soname() const;
  [[nodiscard]] bool is_shared_library() const;
  [[nodiscard]] bool has_code_at(uint64_t address) const;

 private:
  [[nodiscard]] std::span<const char> strings(size_t section_index) const;
  [[nodiscard]] const Elf64_Dyn* dynamic_entry(int64_t tag) const;

  MappedFile file_;
  const Elf64_Ehdr* header_ = nullptr;
  std::span<const Elf64_Shdr> sections_;
};

}  // namespace whofreed::elf
