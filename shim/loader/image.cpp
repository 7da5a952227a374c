#include "shim/loader/image.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>

#include "common/elf/notes.h"
#include "shim/base/memory.h"

namespace whofreed {

Image Image::of(const link_map& object) {
  // Only the program itself has no header at its bias.
  if (object.l_prev == nullptr)
    return {object.l_addr, {pointer_to<Elf64_Phdr>(getauxval(AT_PHDR)), getauxval(AT_PHNUM)}};
  return with_header(object.l_addr, object.l_addr);
}

Image Image::with_header(uintptr_t header, uintptr_t bias) {
  if (!is_readable(header)) return {};
  const auto& file = *pointer_to<Elf64_Ehdr>(header);
  const uintptr_t table = header + file.e_phoff;
  if (std::memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 ||
      !ReadablePages().contains(table, file.e_phnum * sizeof(Elf64_Phdr))) {
    return {};
  }
  return {bias, {pointer_to<Elf64_Phdr>(table), file.e_phnum}};
}

const Elf64_Phdr* Image::segment(uint32_t type) const {
  const auto found =
      std::find_if(segments.begin(), segments.end(), [&](auto& each) { return each.p_type == type; });
  return found != segments.end() ? &*found : nullptr;
}

uintptr_t Image::segment_address(uint32_t type) const {
  const Elf64_Phdr* found = segment(type);
  return found != nullptr ? bias + found->p_vaddr : 0;
}

uintptr_t Image::start() const { return segment_address(PT_LOAD); }

uintptr_t Image::end() const {
  uintptr_t end = 0;
  for (const Elf64_Phdr& each : segments) {
    if (each.p_type == PT_LOAD) end = std::max(end, bias + each.p_vaddr + each.p_memsz);
  }
  return end;
}

uintptr_t Image::first_hole() const {
  uintptr_t end = start();
  for (const Elf64_Phdr& each : segments) {
    if (each.p_type == PT_LOAD && bias + each.p_vaddr < round_up(end, kPageSize) + kPageSize)
      end = bias + each.p_vaddr + each.p_memsz;
  }
  return end;
}

const Elf64_Phdr* Image::loaded_at(uintptr_t address) const {
  for (const Elf64_Phdr& each : segments) {
    if (each.p_type == PT_LOAD && address < bias + each.p_vaddr + each.p_memsz) return &each;
  }
  return nullptr;
}

int Image::protection_at(uintptr_t address) const {
  const Elf64_Phdr* found = loaded_at(address);
  return found != nullptr ? protection_of(*found) : PROT_NONE;
}

std::string_view Image::build_id() const {
  for (const Elf64_Phdr& each : segments) {
    const uintptr_t notes = bias + each.p_vaddr;
    if (each.p_type != PT_NOTE || !is_readable(notes)) continue;
    const std::string_view id = elf::build_id_among({pointer_to<char>(notes), each.p_memsz}, each.p_align);
    if (!id.empty()) return id;
  }
  return {};
}

int protection_of(const Elf64_Phdr& segment) {
  return ((segment.p_flags & PF_R) != 0 ? PROT_READ : 0) | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
         ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
}

}  // namespace whofreed
