// MPI keeps its datatypes, communicators and so on in tables of its own, so their blocks are never lost. What
// the program can lose is the handle: a value that is then found in no memory but MPI's.
#pragma once

#include "shim/base/page_vector.h"
#include "shim/leaks/address_space.h"
#include "shim/ledger/block.h"

namespace whofreed::leaks {

inline constexpr AllocatorKind kMpiHandles{.name = "mpi-handle", .has_handles = true};

// Under --leaks. A handle is a pointer or a 32-bit number.
void note_new_handle(const Function& function, Caller caller, uintptr_t handle);
void note_freed_handle(uintptr_t handle);
// Open MPI gives Fortran a number for it.
void note_fortran_handle(uintptr_t handle, uint32_t number);

// For one search. Needs the lock and the side stack.
class UnfreedHandles {
 public:
  struct Handle {
    uintptr_t sought;  // what the program would hold
    uintptr_t value;
    Actor made;
    bool is_held;
  };

  // While the threads are still.
  void fill();

  [[nodiscard]] bool any() const { return !handles_.empty(); }

  // `address` is where the words are in memory, or 0.
  void notice_in(Words words, uintptr_t address);

  template <typename Visit>
  void for_each_lost(Visit visit) const {
    for (const Handle& handle : handles_) {
      if (!handle.is_held) visit(handle);
    }
  }

 private:
  void notice(uintptr_t value, uintptr_t address);

  PageVector<Handle> handles_;  // in the order of `sought`
  AddressRange numbers_;        // around all that are sought
  AddressRange pointers_;
};

}  // namespace whofreed::leaks
