#include "common/elf/elf_file.h"

#include "common/elf/notes.h"

namespace whofreed::elf {
namespace {

template <typename T>
const T* first_of(std::span<const T> items, auto is_wanted) {
  const auto found = std::find_if(items.begin(), items.end(), is_wanted);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

ElfFile::ElfFile(const char* path, std::string_view build_id) : file_(path) {
  const std::span header = file_.array<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
  if (header.empty() || !file_.bytes().starts_with(ELFMAG) || header[0].e_ident[EI_CLASS] != ELFCLASS64)
    return;
  header_ = header.data();
  sections_ = file_.array<Elf64_Shdr>(header_->e_shoff, header_->e_shnum * sizeof(Elf64_Shdr));
  if (!build_id.empty() && build_id != this->build_id()) sections_ = {};
}

const Elf64_Shdr* ElfFile::section_of_type(uint32_t type) const {
  return first_of(sections_, [&](const Elf64_Shdr& section) { return section.sh_type == type; });
}

const Elf64_Shdr* ElfFile::section_named(std::string_view name) const {
  return first_of(sections_, [&](const Elf64_Shdr& section) {
    return string_at(strings(header_->e_shstrndx), section.sh_name) == name;
  });
}

std::span<const char> ElfFile::strings(size_t section_index) const {
  return contents<char>(section_index < sections_.size() ? &sections_[section_index] : nullptr);
}

SymbolTable ElfFile::symbols(uint32_t type) const {
  const Elf64_Shdr* section = section_of_type(type);
  if (section == nullptr) return {};
  return {contents<Elf64_Sym>(section), strings(section->sh_link)};
}

std::string_view ElfFile::build_id() const {
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type != SHT_NOTE) continue;
    const std::string_view id = build_id_among(contents<char>(&section), section.sh_addralign);
    if (!id.empty()) return id;
  }
  if (header_ == nullptr || header_->e_shnum != 0) return {};
  for (const Elf64_Phdr& segment :
       file_.array<Elf64_Phdr>(header_->e_phoff, header_->e_phnum * sizeof(Elf64_Phdr))) {
    if (segment.p_type != PT_NOTE) continue;
    const std::string_view id =
        build_id_among(file_.array<char>(segment.p_offset, segment.p_filesz), segment.p_align);
    if (!id.empty()) return id;
  }
  return {};
}

const Elf64_Dyn* ElfFile::dynamic_entry(int64_t tag) const {
  return first_of(contents<Elf64_Dyn>(section_of_type(SHT_DYNAMIC)),
                  [&](const Elf64_Dyn& entry) { return entry.d_tag == tag; });
}

std::string_view ElfFile::soname() const {
  const Elf64_Dyn* entry = dynamic_entry(DT_SONAME);
  return entry == nullptr ? std::string_view() : string_at(symbols(SHT_DYNSYM).names, entry->d_un.d_val);
}

bool ElfFile::is_shared_library() const {
  const Elf64_Dyn* flags = dynamic_entry(DT_FLAGS_1);
  return header_ != nullptr && header_->e_type == ET_DYN &&
         (flags == nullptr || (flags->d_un.d_val & DF_1_PIE) == 0);
}

bool ElfFile::has_code_at(uint64_t address) const {
  return std::any_of(sections_.begin(), sections_.end(), [&](const Elf64_Shdr& section) {
    return (section.sh_flags & SHF_EXECINSTR) != 0 && address - section.sh_addr < section.sh_size;
  });
}

}  // namespace whofreed::elf
