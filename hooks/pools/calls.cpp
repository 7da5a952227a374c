// Reads a patched function's arguments and result as its description says.
#include <unwind.h>

#include <algorithm>

#include "hooks/patch/thunk.h"
#include "hooks/pools/pool_hook.h"
#include "shim/pools/pool_call.h"
#include "shim/process/module_watch.h"
#include "shim/stacks/rules.h"

namespace whofreed {
namespace {

using pools::Success;
using trace::PoolRole;

constexpr uintptr_t kMostStackArguments = 512;

struct State {
  PoolCall call;
  uintptr_t place;
};

[[gnu::always_inline]] inline uintptr_t value_of(Interception& frame, pools::Argument argument,
                                                 uintptr_t absent = 0) {
  if (!argument.is_given()) return absent;
  const uintptr_t value = frame.argument(argument.position);
  return argument.is_32_bits ? static_cast<uint32_t>(value) : value;
}

[[gnu::noinline]] uintptr_t key_of_handle(const PoolHook& hook, uintptr_t instance, uintptr_t value) {
  if (hook.handles == pools::Handles::Narrow) value = static_cast<uint32_t>(value);
  if (value > UINT32_MAX) return value < kSmallHandle ? value : scramble(value) % kSmallHandle;
  if (value == 0 && !hook.entry.pool->traits.has_zero_handle) return 0;
  return small_handle_key(hook.entry.pool->instances.at(instance).id, static_cast<uint32_t>(value));
}

uintptr_t block_from(const PoolHook& hook, uintptr_t instance, uintptr_t value) {
  return hook.handles == pools::Handles::No ? value : key_of_handle(hook, instance, value);
}

uintptr_t block_at(const PoolHook& hook, uintptr_t instance, uintptr_t place) {
  if (place == 0) return 0;
  place += hook.convention.place_offset;
  return block_from(hook, instance,
                    hook.handles == pools::Handles::Narrow ? load<uint32_t>(place) : load(place));
}

bool has_succeeded(Success success, uintptr_t result) {
  if (success.test == Success::Test::IntEquals) return static_cast<int32_t>(result) == success.value;
  return success.test == Success::Test::Always || (static_cast<uint8_t>(result) != 0) == (success.value != 0);
}

// A refused free seems to succeed, and a refused realloc to fail.
void make_up_result(Interception& frame, const pools::Convention& convention) {
  const bool succeeds = convention.role == PoolRole::Free;
  if (convention.has_status()) {
    frame.result =
        succeeds ? convention.success.value : static_cast<uintptr_t>(convention.success.value == 0);
  } else if (!succeeds) {
    frame.result = 0;
  }
}

// A program's own malloc serves the loader too.
[[gnu::noinline]] void notice_loader_call(uintptr_t freed) {
  freed != 0 ? notice_loader_free(freed) : watch_new_modules();
}

}  // namespace

ptrdiff_t whofreed_before_pool_call(Interception& frame) {
  const auto& hook = frame.hook<PoolHook>();
  const pools::Convention& convention = hook.convention;
  auto& state = frame.make_state<State>();
  PoolCall& call = state.call;
  frame.original = hook.patch.original();
  state.place = value_of(frame, convention.place);
  call.entry = &hook.entry;
  call.caller = frame.caller();
  call.instance = value_of(frame, convention.pool);
  call.size = value_of(frame, convention.size) * value_of(frame, convention.count, 1);
  call.has_status = convention.has_status();
  call.block = 0;
  call.earlier_arguments =
      std::span(frame.arguments).first(std::clamp<int>(convention.block.position, 0, frame.arguments.size()));
  if (convention.takes_block()) {
    call.block = convention.block.is_given()
                     ? block_from(hook, call.instance, value_of(frame, convention.block))
                     : block_at(hook, call.instance, state.place);
  }
  if (is_in_loader(frame.return_address)) [[unlikely]] {
    notice_loader_call(call.block);
  }
  if (begin_pool_call(call)) [[likely]] {
    return hook.has_stack_arguments ? frame.callers_frame_bytes(kMostStackArguments) : 0;
  }
  make_up_result(frame, convention);
  return kSkipCall;
}

void whofreed_after_pool_call(Interception& frame) {
  const auto& hook = frame.hook<PoolHook>();
  const pools::Convention& convention = hook.convention;
  auto& state = frame.state_as<State>();
  const bool succeeded = has_succeeded(convention.success, frame.result);
  uintptr_t block = 0;
  if (succeeded && convention.gives_block()) {
    block = convention.place.is_given() ? block_at(hook, state.call.instance, state.place)
                                        : block_from(hook, state.call.instance, frame.result);
  }
  end_pool_call(state.call, succeeded, block);
}

int whofreed_pool_unwind(int /*version*/, int actions, uint64_t /*exception_class*/, const void* exception) {
  if ((actions & _UA_CLEANUP_PHASE) != 0) abandon_pool_call(exception);
  return _URC_CONTINUE_UNWIND;
}

}  // namespace whofreed
