#include "shim/loader/symbols.h"

#include <sys/mman.h>

#include <algorithm>

#include "shim/base/kernel.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/image.h"

namespace whofreed {
namespace {

Definition search(const link_map* object, const link_map* end, std::string_view name) {
  for (; object != end; object = object->l_next) {
    const DynamicSection section(*object);
    if (const Elf64_Sym* symbol = section.definition(name))
      return {object, section.resolve(name), symbol->st_size};
  }
  return {};
}

}  // namespace

const link_map& shim_object() {
  const link_map* object = first_object();
  while (object->l_ld != _DYNAMIC) object = object->l_next;
  return *object;
}

const link_map& libc_object() {
  static constinit const link_map* libc = nullptr;  // first asked for while there is one thread
  if (libc == nullptr) libc = search(first_object(), nullptr, "gnu_get_libc_version").object;
  return *libc;
}

Definition definition_ahead_of_shim(std::string_view name) {
  return search(first_object(), &shim_object(), name);
}

Definition next_definition(std::string_view name) { return search(shim_object().l_next, nullptr, name); }

bool redirect_libc_symbols(std::span<const std::string_view> names) {
  const link_map& libc = libc_object();
  const DynamicSection from(libc);
  const DynamicSection to(shim_object());
  uintptr_t first = UINTPTR_MAX;
  uintptr_t end = 0;
  for (const std::string_view name : names) {
    const uintptr_t symbol = address_of(from.definition(name));
    if (symbol == 0) continue;
    first = std::min(first, round_down(symbol, kPageSize));
    end = std::max(end, symbol + sizeof(Elf64_Sym));
  }
  const int protection = Image::of(libc).protection_at(first);
  if (kernel(SYS_mprotect, first, end - first, protection | PROT_WRITE) != 0) return false;
  for (const std::string_view name : names) {
    if (Elf64_Sym* symbol = from.definition(name)) symbol->st_value = to.resolve(name) - libc.l_addr;
  }
  kernel(SYS_mprotect, first, end - first, protection);
  return true;
}

}  // namespace whofreed
