// Which blocks a pointer that is given to MPI or to a GPU copy belongs to.
#pragma once

#include "shim/pools/pool.h"
#include "shim/tracking/runtime_allocator.h"

namespace whofreed {

// Where the call says that the memory is.
enum class Space : uint8_t { Any, Host, Device };

struct Whereabouts {
  // Of the heap or a runtime. It is live and has the pointer in it or just past it, or is freed and its
  // memory is nobody's.
  Found outer;
  // Whether what does not fit `outer`, or any use if that is freed, is surely a bug.
  bool is_certain = false;
  // Of a pool, inside `outer` if there is one.
  Found inner;
  const Pool* pool = nullptr;

  [[nodiscard]] bool is_known() const { return outer.allocator != nullptr || inner.allocator != nullptr; }
};

// The heap's block that a runtime has cut `lent` from, perhaps after a header of its own. Unknown if none.
Block heap_block_under(const Block& lent);

struct Glance {
  uintptr_t block = 0;  // of the heap; 0 for a buffer on the stack
  uint8_t flags = 0;
  bool is_sound = false;  // else only `locate` can tell
};

// Much faster than `locate`, for a buffer on the stack above `sp`, or in a heap block that `locate` has
// found.
Glance glance_at(uintptr_t pointer, size_t bytes, uintptr_t sp);

// Never reads the memory.
void locate(uintptr_t pointer, Space space, Whereabouts& found);

}  // namespace whofreed
