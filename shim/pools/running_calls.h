// The pool calls that this thread is in. longjmp and fibers can leave some behind, so each is only a hint
// until the stack confirms it.
#pragma once

#include "shim/pools/pool_call.h"
#include "shim/record/evidence.h"

namespace whofreed {

// A copy, since an abandoned call's own memory may hold anything.
struct RunningCall {
  PoolCall* call;
  const Pool* pool;
  uintptr_t instance;
  uintptr_t caller_sp;
};

extern constinit thread_local std::array<RunningCall, 6> running_calls;

// Gives the call of the same pool and instance that `call` serves, or null, and drops those that have been
// left.
PoolCall* find_outer_call(const PoolCall& call);

[[gnu::always_inline]] inline void push_running_call(PoolCall& call) {
  call.outer = this_thread.pool_depth > 0 ? find_outer_call(call) : nullptr;
  call.self = &call;
  const uint8_t depth = call.depth = this_thread.pool_depth;
  if (depth == running_calls.size()) return;
  running_calls[depth] = {&call, call.entry->pool, call.instance, call.caller.sp};
  this_thread.pool_depth = depth + 1;
}

inline void pop_running_call(PoolCall& call) {
  call.self = nullptr;
  this_thread.pool_depth = std::min(this_thread.pool_depth, call.depth);
}

// Null if there is none.
PoolCall* innermost_running_call();

// The exception is leaving `call`, and may be what ends the process.
void remember_thrown_call(const PoolCall& call, Actor actor, const void* exception);

// If a pool's call is running or has just thrown, makes that the culprit of a crash. `registers` becomes the
// place of the call. False if there is none.
bool blame_pool_call(Evidence& crash, const Registers& fault, Registers& registers);

}  // namespace whofreed
