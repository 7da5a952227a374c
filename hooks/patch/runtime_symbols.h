// Finds and patches the functions of MPI and of GPU runtimes. Needs the lock and the side stack.
#pragma once

#include <vector>

#include "common/elf/elf_file.h"
#include "hooks/patch/patcher.h"
#include "shim/base/word_map.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/modules.h"
#include "shim/loader/symbols.h"

namespace whofreed {

// What a module exports, and what a runtime that was linked into it has left in its symbol table.
class RuntimeSymbols {
 public:
  RuntimeSymbols(const link_map& object, const Module& module, const elf::ElfFile& file);

  [[nodiscard]] const Module& module() const { return module_; }
  // A loader of a runtime may have variables under the names of its functions.
  [[nodiscard]] Definition find(std::string_view name, unsigned type = STT_FUNC) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name).address != 0; }

  // To the first of `names` that is there. False, with `function` null, if none is.
  template <typename Signature, typename... Names>
  bool bind(Signature*& function, Names... names) const {
    return (((function = pointer_to<Signature>(find(names).address)) != nullptr) || ...);
  }

 private:
  struct Local {
    std::string_view name;
    const Elf64_Sym* symbol;
  };

  const link_map& object_;
  const Module& module_;
  DynamicSection exported_;
  std::vector<Local> locals_;  // by name
};

// What `known` has for `key`, or else a zeroed one that it then has. Null if there is no memory.
template <typename T>
T* permanent_for(WordMap& known, uint64_t key) {
  if (const uint64_t found = known.find(key)) return pointer_to<T>(found);
  T* made = permanent<T>();
  return known.store(key, address_of(made)) ? made : nullptr;
}

// The start of the context that a runtime's thunk is given.
struct RuntimeHook {
  Patch patch;
};

// The hook that was made for that place, perhaps before its module was loaded there again; else null.
RuntimeHook* hook_at(const Module& module, uintptr_t address);

// False if the function cannot be patched. `hook` is new, or is the one that hook_at gave.
bool install_hook(RuntimeHook& hook, const Module& module, const Definition& function, void (*thunk)());

}  // namespace whofreed
