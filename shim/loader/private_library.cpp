#include "shim/loader/private_library.h"

#include <sys/mman.h>

#include <ctime>

#include "common/elf/mapped_file.h"
#include "common/elf/paths.h"
#include "shim/base/kernel.h"
#include "shim/loader/modules.h"
#include "shim/loader/symbols.h"

namespace whofreed {
namespace {

constexpr int64_t kPackedRelocations = 36;  // DT_RELR

struct TlsIndex {
  uintptr_t module;  // here, the offset of the library's storage from the thread pointer
  uintptr_t offset;
};

uintptr_t private_tls_address(const TlsIndex* index) {
  return thread_pointer() + index->module + index->offset;
}

bool map_segment(const File& file, const Elf64_Phdr& segment, uintptr_t bias) {
  const uintptr_t start = round_down(bias + segment.p_vaddr, kPageSize);
  const uintptr_t data_end = bias + segment.p_vaddr + segment.p_filesz;
  if (map_memory(data_end - start, protection_of(segment), MAP_PRIVATE, file.descriptor(),
                 round_down(segment.p_offset, kPageSize), start) == nullptr) {
    return false;
  }
  if (segment.p_memsz > segment.p_filesz)
    std::memset(pointer_to(data_end), 0, round_up(data_end, kPageSize) - data_end);
  return true;
}

// The shim may have been preloaded through a link in another folder.
std::string beside_shim(std::string_view path) {
  const Module* shim = module_of(shim_object());
  if (shim == nullptr) return {};
  return std::string(elf::folder_of(elf::link_target(shim->path))).append(path);
}

}  // namespace

bool PrivateLibrary::load(const char* path, std::span<const Substitute> substitutes,
                          std::span<std::byte> thread_storage) {
  if (!map(*path == '/' ? path : beside_shim(path).c_str())) return false;
  dynamic_ = DynamicSection(image_.bias, pointer_to<Elf64_Dyn>(image_.segment_address(PT_DYNAMIC)));
  if (const Elf64_Phdr* storage = image_.segment(PT_TLS); storage != nullptr && !thread_storage.empty()) {
    if (storage->p_memsz > thread_storage.size() || address_of(thread_storage.data()) % storage->p_align != 0)
      return false;
    storage_offset_ = address_of(thread_storage.data()) - thread_pointer();
  }
  if (dynamic_.value(kPackedRelocations) != 0 || !relocate(DT_RELA, DT_RELASZ, substitutes) ||
      !relocate(DT_JMPREL, DT_PLTRELSZ, substitutes)) {
    return false;
  }
  add_private_module(image_);
  prepare_thread();
  using Constructor = void (*)();
  const std::span constructors(pointer_to<Constructor>(dynamic_.address(DT_INIT_ARRAY)),
                               dynamic_.value(DT_INIT_ARRAYSZ) / sizeof(Constructor));
  for (const Constructor constructor : constructors) constructor();
  return true;
}

void PrivateLibrary::prepare_thread() const {
  if (storage_offset_ == 0) return;
  std::memcpy(pointer_to(thread_pointer() + storage_offset_), pointer_to(image_.segment_address(PT_TLS)),
              image_.segment(PT_TLS)->p_filesz);
}

bool PrivateLibrary::map(const char* path) {
  const File file(path, O_RDONLY);
  const elf::MappedFile contents(path);
  const Image layout = Image::with_header(address_of(contents.bytes().data()), 0);
  // Anonymous pages first: what no segment covers afterwards is the library's zeroed data.
  const uintptr_t bias = layout.segments.empty() ? 0 : address_of(map_pages(layout.end()));
  if (bias == 0) return false;
  for (const Elf64_Phdr& segment : layout.segments) {
    if (segment.p_type == PT_LOAD && !map_segment(file, segment, bias)) return false;
  }
  image_ = Image::with_header(bias, bias);
  return !image_.segments.empty();
}

uintptr_t PrivateLibrary::import(const Elf64_Sym& symbol, std::span<const Substitute> substitutes) const {
  if (symbol.st_shndx != SHN_UNDEF) return image_.bias + symbol.st_value;
  const std::string_view name = dynamic_.name(symbol);
  for (const Substitute& substitute : substitutes) {
    if (substitute.name == name) return substitute.address;
  }
  if (name == "__tls_get_addr") return Substitute(name, private_tls_address).address;
  if (name == "clock_gettime")
    return Substitute(name, clock_gettime).address;  // see hooks/private_runtime.cpp
  // glibc's own first: the program's replacement of a function may not be ready, or may allocate.
  const uintptr_t in_libc = DynamicSection(libc_object()).resolve(name);
  return in_libc != 0 ? in_libc : next_definition(name).address;
}

bool PrivateLibrary::relocate(int64_t table_tag, int64_t size_tag,
                              std::span<const Substitute> substitutes) const {
  const std::span table(pointer_to<Elf64_Rela>(dynamic_.address(table_tag)),
                        dynamic_.value(size_tag) / sizeof(Elf64_Rela));
  for (const Elf64_Rela& entry : table) {
    const Elf64_Sym& symbol = dynamic_.symbol(ELF64_R_SYM(entry.r_info));
    auto value = static_cast<uintptr_t>(entry.r_addend);
    switch (relocation_of(ELF64_R_TYPE(entry.r_info))) {
      case Relocation::Unsupported:
        return false;
      case Relocation::None:
        continue;
      case Relocation::Relative:
        value += image_.bias;
        break;
      case Relocation::Absolute:
        value += import(symbol, substitutes);
        break;
      case Relocation::ThreadOffset:
        value += storage_offset_ + symbol.st_value;
        break;
      case Relocation::TlsModule:
        value = storage_offset_;
        break;
      case Relocation::TlsOffset:
        value += symbol.st_value;
        break;
    }
    store(image_.bias + entry.r_offset, value);
  }
  return true;
}

}  // namespace whofreed
