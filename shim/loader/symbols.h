// Finds definitions by reading the loader's list. Unlike dlsym, this never allocates, takes the loader's lock
// or clears dlerror, and it also sees libraries that were loaded RTLD_LOCAL.
#pragma once

#include <link.h>

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "shim/base/memory.h"

namespace whofreed {

struct Definition {
  const link_map* object = nullptr;  // null if there is none
  uintptr_t address = 0;
  size_t size = 0;
};

inline const link_map* first_object() { return _r_debug.r_map; }
const link_map& shim_object();
const link_map& libc_object();

// In any object.
Definition any_definition(std::string_view name);

// One that the program gets in place of the shim's.
Definition definition_ahead_of_shim(std::string_view name);

// The first after the shim's.
Definition next_definition(std::string_view name);

// The function that a hook stands in front of. Looked up on first use.
template <typename Signature>
class Next {
 public:
  constexpr explicit Next(const char* name) : name_(name) {}

  template <typename... Arguments>
  auto operator()(Arguments... arguments) {
    if (function_.load(std::memory_order_relaxed) == nullptr) [[unlikely]] {
      look_up();
    }
    return function_.load(std::memory_order_relaxed)(arguments...);
  }

  // Gives the object that defines it.
  [[gnu::noinline]] const link_map* look_up() {
    const Definition found = next_definition(name_);
    function_.store(pointer_to<Signature>(found.address), std::memory_order_relaxed);
    return found.object;
  }

 private:
  const char* name_;
  std::atomic<Signature*> function_{};
};

// Makes glibc's own symbols lead to the shim's functions of those names, for look-ups that pass the shim by:
// RTLD_DEEPBIND, and dlsym on glibc's handle. False if glibc's symbol table cannot be written.
bool redirect_libc_symbols(std::span<const std::string_view> names);

// From now on, look-ups of these names pass the shim by.
bool withdraw_shim_symbols(std::span<const std::string_view> names);

}  // namespace whofreed
