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

template <typename Edit>
bool edit_symbols(const link_map& object, std::span<const std::string_view> names, Edit edit) {
  const DynamicSection section(object);
  uintptr_t first = UINTPTR_MAX;
  uintptr_t end = 0;
  for (const std::string_view name : names) {
    const uintptr_t symbol = address_of(section.definition(name));
    if (symbol == 0) continue;
    first = std::min(first, round_down(symbol, kPageSize));
    end = std::max(end, symbol + sizeof(Elf64_Sym));
  }
  const int protection = Image::of(object).protection_at(first);
  if (kernel(SYS_mprotect, first, end - first, protection | PROT_WRITE) != 0) return false;
  for (const std::string_view name : names) {
    if (Elf64_Sym* symbol = section.definition(name)) edit(*symbol, name);
  }
  kernel(SYS_mprotect, first, end - first, protection);
  return true;
}

}  // namespace

const link_map& shim_object() {
  const link_map* object = first_object();
  while (object->l_ld != _DYNAMIC) object = object->l_next;
  return *object;
}

const link_map& libc_object() {
  static constinit const link_map* libc = nullptr;  // first asked for while there is one thread
  if (libc == nullptr) libc = any_definition("gnu_get_libc_version").object;
  return *libc;
}

Definition any_definition(std::string_view name) { return search(first_object(), nullptr, name); }

Definition definition_ahead_of_shim(std::string_view name) {
  return search(first_object(), &shim_object(), name);
}

Definition next_definition(std::string_view name) { return search(shim_object().l_next, nullptr, name); }

bool redirect_libc_symbols(std::span<const std::string_view> names) {
  const DynamicSection shim(shim_object());
  return edit_symbols(libc_object(), names, [&](Elf64_Sym& symbol, std::string_view name) {
    symbol.st_value = shim.resolve(name) - libc_object().l_addr;
  });
}

bool withdraw_shim_symbols(std::span<const std::string_view> names) {
  return edit_symbols(shim_object(), names, [](Elf64_Sym& symbol, std::string_view /*name*/) {
    symbol.st_value = 0;  // the loader passes over such a symbol
  });
}

}  // namespace whofreed
