#pragma once

#include "hooks/mpi/functions.h"
#include "hooks/mpi/library.h"
#include "hooks/patch/thunk.h"
#include "shim/mpi/requests.h"

namespace whofreed::mpi {

// A patched function: the context that the thunk is given.
struct Hook : RuntimeHook {
  Function function;
  Signature signature;
  Library* library;
};

// What the handler after a call needs from the one before it.
struct State {
  bool is_outermost;
  uintptr_t statuses;  // where the call will put them; 0 if nobody asked
  alignas(8) std::array<std::byte, kLargestStatus> own_status;

  Transfer* transfers;
  Glance glance;    // of a new request's only buffer, if that is in a sound block; else the block is 0
  uintptr_t place;  // of a new request, or of a new block
  size_t size;      // of that block
  Handle handle;    // the only one that the call is given

  const Handle* handles;  // a copy, since the call overwrites those that it completes
  int handle_count;
  const int* flag;
  const int* index;
  const int* completed_count;
  const int* indices;
};

}  // namespace whofreed::mpi
