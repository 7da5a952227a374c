// The thunk stands between a patched function's callers and its original code, and calls that, so that
// exceptions and debuggers pass through as through any frame. Callers of a local function may keep values in
// any register that they know it leaves alone, so the thunk keeps them all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "shim/arch/machine.h"

namespace whofreed {

// The thunk's frame; x86_64_thunk.S has the same offsets.
struct Interception {
  static constexpr size_t kRegisterArguments = 6;

  alignas(8) std::array<std::byte, 200> state;  // the handlers', from before the call to after it
  uintptr_t original;

  std::array<uintptr_t, kRegisterArguments> arguments;  // until the call
  std::array<uintptr_t, 3> other_registers;
  uintptr_t result;
  uintptr_t caller_fp;
  const void* context;
  uintptr_t return_address;

  [[nodiscard]] Caller caller() const { return {reinterpret_cast<uintptr_t>(this + 1), caller_fp}; }

  // Among the integer and pointer arguments.
  [[nodiscard]] uintptr_t argument(size_t position) const {
    return position < kRegisterArguments
               ? arguments[position]
               : reinterpret_cast<const uintptr_t*>(this + 1)[position - kRegisterArguments];
  }
};

static_assert(offsetof(Interception, original) == 200 && offsetof(Interception, caller_fp) == 288 &&
              sizeof(Interception) == 312);

inline constexpr ptrdiff_t kSkipCall = -1;

extern "C" {

void whofreed_thunk();

// Sets `original`, and gives how many bytes above the return address may hold arguments; or kSkipCall.
ptrdiff_t whofreed_before_call(Interception& frame);
void whofreed_after_call(Interception& frame);

// The thunk's personality routine, which unwinders call as they pass.
int whofreed_on_unwind(int version, int actions, uint64_t exception_class, const void* exception,
                       void* context);
}

}  // namespace whofreed
