// The rules of pools. A hook fills in a PoolCall, and tells these when it begins and how it ends.
#pragma once

#include "shim/pools/entry_point.h"

namespace whofreed {

// Lives on the program's stack for as long as the pool's function runs.
struct PoolCall {
  const EntryPoint* entry;
  Caller caller;
  uintptr_t instance;
  uintptr_t block;  // given to a free or realloc, or 0
  size_t size;
  std::span<const uintptr_t> earlier_arguments;  // than the block; only until the call is made
  bool has_status;  // the function can decline a pointer, so being given a strange one is no error yet

  // The rest is the rules'.
  const PoolCall* self;  // until it ends
  PoolCall* outer;       // a call of the same pool and instance that this one serves
  uint8_t depth;
  uint8_t level;
  bool is_undecided;
  SiteId site;
  Block released;         // as it was before
  uintptr_t inner_block;  // the last that a call serving this one allocated
  size_t inner_size;
  uint64_t began_at;  // in cycles; only for a release in a module's own heap
};

// False if the call is a bad free that must not be made.
bool begin_pool_call(PoolCall& call);

// `block` is the new one, or 0.
void end_pool_call(PoolCall& call, bool succeeded, uintptr_t block);

// An exception is leaving the innermost call.
void abandon_pool_call(const void* exception);

}  // namespace whofreed
