#pragma once

#include "common/pools/description.h"
#include "hooks/patch/patcher.h"
#include "shim/pools/entry_point.h"

namespace whofreed {

// A patched function of a pool: the context that the thunk is given.
struct PoolHook {
  EntryPoint entry;
  pools::Convention convention;
  pools::Handles handles;
  bool has_stack_arguments;  // perhaps
  Patch patch;
};

}  // namespace whofreed
