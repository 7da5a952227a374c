// The thunk stands between a patched function's callers and its original code, and calls that, so that
// exceptions and debuggers pass through as through any frame. Callers of a local function may keep values in
// any register that they know it leaves alone, so the thunk keeps them all.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

#include "shim/arch/machine.h"
#include "shim/stacks/rules.h"

namespace whofreed {

// The thunk's frame; x86_64_thunk.S has the same offsets.
struct Interception {
  alignas(8) std::array<std::byte, 200> state;  // the handlers', from before the call to after it
  uintptr_t original;

  std::array<uintptr_t, kRegisterArguments> arguments;  // until the call
  std::array<uintptr_t, 3> other_registers;
  uintptr_t result;
  uintptr_t caller_fp;
  const void* context;
  uintptr_t return_address;

  [[nodiscard]] Caller caller() const { return {reinterpret_cast<uintptr_t>(this + 1), caller_fp}; }

  template <typename Hook>
  [[nodiscard]] const Hook& hook() const {
    return *static_cast<const Hook*>(context);
  }

  // Among the integer and pointer arguments. A change reaches the function.
  [[nodiscard]] uintptr_t& argument(size_t position) {
    return position < kRegisterArguments
               ? arguments[position]
               : reinterpret_cast<uintptr_t*>(this + 1)[position - kRegisterArguments];
  }

  template <typename State>
  State& make_state() {
    static_assert(sizeof(State) <= sizeof state);
    return *new (state.data()) State;
  }
  template <typename State>
  State& state_as() {
    return *std::launder(reinterpret_cast<State*>(state.data()));
  }

  // How many bytes may hold stack arguments, which lie in the caller's frame.
  [[nodiscard, gnu::always_inline]] ptrdiff_t callers_frame_bytes(uintptr_t most) const {
    return callers_frame_bytes(most, rule_at(return_address));
  }
  [[nodiscard, gnu::always_inline]] ptrdiff_t callers_frame_bytes(uintptr_t most, FrameRule rule) const {
    constexpr uintptr_t kIfUnknown = 128;
    const Caller from = caller();
    uintptr_t bytes = kIfUnknown;
    if (rule.kind == FrameRule::Kind::FromSp) {
      bytes = rule.offset - sizeof(uintptr_t);
    } else if (rule.kind == FrameRule::Kind::FromFp || rule.kind == FrameRule::Kind::Realigned) {
      bytes = from.fp - from.sp;
    } else if (!is_readable(from.sp + bytes - 1)) {
      bytes = round_up(from.sp, kPageSize) - from.sp;
    }
    return static_cast<ptrdiff_t>(round_down(std::min(bytes, most), sizeof(uintptr_t)));
  }

  // For a function whose arguments are all integers and pointers.
  static constexpr ptrdiff_t stack_bytes_of(size_t argument_count) {
    return static_cast<ptrdiff_t>((std::max(argument_count, kRegisterArguments) - kRegisterArguments) *
                                  sizeof(uintptr_t));
  }
};

static_assert(offsetof(Interception, original) == 200 && offsetof(Interception, caller_fp) == 288 &&
              sizeof(Interception) == 312);

inline constexpr ptrdiff_t kSkipCall = -1;
inline constexpr ptrdiff_t kJumpToOriginal = -2;  // with no frame of the thunk's, and no handler after it

// Each kind of hook has a copy of the thunk, with three handlers.
//
// `before` sets `original`, and gives how many bytes above the return address may hold arguments, or one of
// the constants above. `unwind` is the thunk's personality routine, which unwinders call as they pass.
#define WHOFREED_DECLARE_THUNK(kind)                                                          \
  extern "C" void whofreed_##kind##_thunk();                                                  \
  extern "C" ptrdiff_t whofreed_before_##kind##_call(Interception& frame);                    \
  extern "C" void whofreed_after_##kind##_call(Interception& frame);                          \
  extern "C" int whofreed_##kind##_unwind(int version, int actions, uint64_t exception_class, \
                                          const void* exception)

WHOFREED_DECLARE_THUNK(pool);
WHOFREED_DECLARE_THUNK(mpi);
WHOFREED_DECLARE_THUNK(gpu);

}  // namespace whofreed
