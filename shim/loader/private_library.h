// Loads libunwind and mimalloc where the system's loader does not see them.
//
// With dlopen they could not be used before the shim's constructor, which is after other libraries', and they
// and their dependencies would stand in for a program's own copies of the same soname. Distributions ship no
// archives of them that can be linked into a shared library.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shim/base/memory.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/image.h"

namespace whofreed {

// What a library gets in place of one of its imports.
struct Substitute {
  std::string_view name;
  uintptr_t address;

  template <typename T>
  Substitute(std::string_view import, T* target)
      : name(import), address(reinterpret_cast<uintptr_t>(target)) {}
};

// Valid when zeroed.
class PrivateLibrary {
 public:
  // A relative `path` starts at the shim's folder.
  // Imports come from `substitutes`, else from the process, else they are null: dependencies are not loaded.
  // `thread_storage` is the calling thread's instance of a thread_local that will hold the library's own;
  // leave it empty if the code that will run uses none. Needs the lock.
  bool load(const char* path, std::span<const Substitute> substitutes, std::span<std::byte> thread_storage);

  // Before a new thread first calls into the library.
  void prepare_thread() const;

  template <typename Signature>
  bool bind(Signature*& function, std::string_view name) const {
    function = pointer_to<Signature>(dynamic_.resolve(name));
    return function != nullptr;
  }

 private:
  bool map(const char* path);
  [[nodiscard]] uintptr_t import(const Elf64_Sym& symbol, std::span<const Substitute> substitutes) const;
  [[nodiscard]] bool relocate(int64_t table_tag, int64_t size_tag,
                              std::span<const Substitute> substitutes) const;

  Image image_;
  DynamicSection dynamic_;
  uintptr_t storage_offset_ = 0;  // from the thread pointer
};

}  // namespace whofreed
