#pragma once

#include "hooks/gpu/library.h"
#include "hooks/patch/thunk.h"
#include "shim/gpu/activity.h"

namespace whofreed::gpu {

// A patched function: the context that the thunk is given.
struct Hook : RuntimeHook {
  Meaning meaning;
  Signature signature;
  Library* library;
  mutable Tally tally;
  const Row* row;
  std::atomic<bool> is_ambiguous;  // its code also serves a function with other arguments
};

// A call's arguments, which the thunk's frame loses when the call returns.
class Arguments {
 public:
  void keep(Interception& frame) {
    for (size_t index = 0; index < registers_.size(); ++index) registers_[index] = frame.arguments[index];
    frame_ = &frame;
  }

  // `absent` for a position of -1.
  [[nodiscard, gnu::always_inline]] uintptr_t at(Position position, uintptr_t absent = 0) const {
    if (position < 0) return absent;
    const auto index = static_cast<size_t>(static_cast<uint8_t>(position));
    return index < registers_.size() ? registers_[index] : frame_->argument(index);
  }

  // What the argument points to; zeros if it is null or absent.
  template <typename T = uintptr_t>
  [[nodiscard]] T behind(Position position) const {
    return at(position) != 0 ? load<T>(at(position)) : T{};
  }

 private:
  std::array<uintptr_t, kRegisterArguments> registers_;
  Interception* frame_;
};

// What the handler after a call needs from the one before it.
struct State {
  State() {}  // NOLINT(modernize-use-equals-default): a launch must not pay for clearing `release`

  Arguments arguments;
  trace::GpuCall* timed;
  bool is_outermost;
  bool is_finding;
  bool is_releasing;
  union {
    Release release;
  };
};

}  // namespace whofreed::gpu
