#include "shim/pools/running_calls.h"

#include <algorithm>

#include "shim/stacks/unwinder.h"

namespace whofreed {

constinit thread_local std::array<RunningCall, 6> running_calls{};

namespace {

struct Thrown {
  const EntryPoint* entry;
  Actor actor;
  Block block;
  Block exception;
};

constinit thread_local Thrown thrown{};

bool is_intact(const RunningCall& hint) {
  return is_readable(address_of(&hint.call->self)) && hint.call->self == hint.call;
}

bool is_running_above(const RunningCall& hint, const PoolCall& inner) {
  const Call call(inner.entry->function, inner.caller);
  return call.is_nested() ||
         call.workspace().walker.may_return_through(inner.caller, hint.caller_sp, thunk_return_address(),
                                                    static_cast<ModuleId>(inner.entry->place.module()));
}

Block block_of(const PoolCall& call) {
  if (call.released.is_live() || call.block == 0) return call.released;
  return call.entry->pool->all_levels[0].ledger.find(call.block);
}

// The C++ library allocates an exception, and frees it when a handler is done with it.
bool is_still_in_flight(const Block& exception) {
  return exception.is_live() && heap.ledger.find(exception.address) == exception;
}

}  // namespace

PoolCall* find_outer_call(const PoolCall& call) {
  uint8_t& depth = this_thread.pool_depth;
  while (depth > 0 && running_calls[depth - 1].caller_sp <= call.caller.sp) --depth;
  for (uint8_t index = depth; index-- > 0;) {
    const RunningCall& hint = running_calls[index];
    if (hint.pool != call.entry->pool ||
        (hint.instance != call.instance && hint.instance != 0 && call.instance != 0))
      continue;
    if (is_running_above(hint, call) && hint.call->self == hint.call) return hint.call;
    depth = index;
  }
  return nullptr;
}

PoolCall* innermost_running_call() {
  uint8_t& depth = this_thread.pool_depth;
  while (depth > 0 && !is_intact(running_calls[depth - 1])) --depth;
  return depth > 0 ? running_calls[depth - 1].call : nullptr;
}

void remember_thrown_call(const PoolCall& call, Actor actor, const void* exception) {
  // The innermost call that it leaves is the one that threw, unless that only served this one.
  const Block block = heap.ledger.containing(address_of(exception));
  const bool is_same =
      thrown.entry != nullptr && block == thrown.exception && thrown.entry->pool != call.entry->pool;
  if (!is_same && !call.entry->pool->traits.is_heap) thrown = {call.entry, actor, block_of(call), block};
}

bool blame_pool_call(Evidence& crash, const Registers& fault, Registers& registers) {
  const PoolCall* running = innermost_running_call();
  if (running != nullptr && !stack_passes_through(fault, thunk_return_address() - 1, 1)) running = nullptr;
  while (running != nullptr && running->outer != nullptr) running = running->outer;
  const bool has_thrown =
      crash.finding.signal == SIGABRT && thrown.entry != nullptr && is_still_in_flight(thrown.exception);
  if (running == nullptr && !has_thrown) return false;

  const EntryPoint& entry = running != nullptr ? *running->entry : *thrown.entry;
  Block block = running != nullptr ? block_of(*running) : thrown.block;
  crash.set_allocator(entry.pool->all_levels[0]);
  if (running != nullptr) {
    // An exception that nothing catches ends the process before any frame is left.
    const Definition thrower = any_definition("__cxa_throw");
    crash.finding.call_state = stack_passes_through(fault, thrower.address, thrower.size)
                                   ? trace::CallState::Threw
                                   : trace::CallState::Running;
    registers = Registers::of(running->caller);
    crash.add_culprit(trace::Role::Call, &entry.function, {.thread = this_thread.id}, registers);
  } else {
    crash.finding.call_state = trace::CallState::Threw;
    crash.add_context(trace::Role::Call, thrown.actor);
  }
  if (block.is_known()) crash.add_block(block);
  crash.add_culprit(trace::Role::Fault, nullptr, {.thread = this_thread.id}, fault);
  return true;
}

}  // namespace whofreed
