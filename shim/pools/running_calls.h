// The pool calls that this thread is in. longjmp and fibers can leave some behind, so each is only a hint
// until the stack confirms it.
#pragma once

#include "shim/pools/pool_call.h"
#include "shim/record/evidence.h"

namespace whofreed {

// Also finds the call's `outer`.
void push_running_call(PoolCall& call);
void pop_running_call(PoolCall& call);

// Null if there is none.
PoolCall* innermost_running_call();

// The exception is leaving `call`, and may be what ends the process.
void remember_thrown_call(const PoolCall& call, Actor actor, const void* exception);

// If a pool's call is running or has just thrown, makes that the culprit of a crash. `registers` becomes the
// place of the call. False if there is none.
bool blame_pool_call(Evidence& crash, const Registers& fault, Registers& registers);

}  // namespace whofreed
