#include "shim/leaks/foreign_frees.h"

#include <algorithm>
#include <array>

#include "shim/loader/dynamic_section.h"
#include "shim/loader/symbols.h"

namespace whofreed::leaks {
namespace {

bool sounds_like_release(std::string_view name) {
  constexpr std::array<std::string_view, 6> kParts{"free",    "delete",  "realloc",
                                                   "dallocx", "rallocx", "destroy"};
  return std::any_of(kParts.begin(), kParts.end(),
                     [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

template <typename Wanted>
bool imports_any(const DynamicSection& module, Wanted wanted) {
  const auto in_table = [&](int64_t address_tag, int64_t size_tag) {
    const std::span table(pointer_to<Elf64_Rela>(module.address(address_tag)),
                          module.value(size_tag) / sizeof(Elf64_Rela));
    return std::any_of(table.begin(), table.end(), [&](const Elf64_Rela& entry) {
      const size_t index = ELF64_R_SYM(entry.r_info);
      return index != 0 && module.symbol(index).st_shndx == SHN_UNDEF &&
             wanted(module.name(module.symbol(index)));
    });
  };
  return in_table(DT_JMPREL, DT_PLTRELSZ) || in_table(DT_RELA, DT_RELASZ);
}

}  // namespace

bool may_free_unseen(const link_map& allocator) {
  const DynamicSection offered(allocator);
  const DynamicSection watched(shim_object());
  const auto is_unwatched_release = [&](std::string_view name) {
    return offered.definition(name) != nullptr && watched.definition(name) == nullptr &&
           sounds_like_release(name);
  };
  for (const link_map* object = first_object(); object != nullptr; object = object->l_next) {
    if (object->l_ld != nullptr && imports_any(DynamicSection(*object), is_unwatched_release)) return true;
  }
  return false;
}

}  // namespace whofreed::leaks
