#pragma once

#include <array>
#include <cstdint>

#include "common/options.h"
#include "shim/arch/machine.h"
#include "shim/base/memory.h"
#include "shim/stacks/frame_rule.h"
#include "shim/stacks/sites.h"

namespace whofreed {

// Turns one thread's current stack into a site. Valid when zeroed.
//
// Every walk is a true one: each frame follows from the one before by its rule. What makes it fast is the
// memo of the last walk. Two calls in a row differ in a few inner frames; from where the stacks join, the
// memo supplies each rule, so the processor checks all the outer frames at once and does not wait for one
// look-up after another.
class StackWalker {
 public:
  SiteId capture(const Function& function, Caller caller, size_t depth);

  // Whether `address` is in one of the frames of the last capture.
  [[nodiscard]] bool last_stack_contains(uintptr_t address) const {
    return count_ > 0 && address >= memo_[first_].sp && address < memo_[first_ + count_ - 1].sp;
  }

 private:
  // Once true, always true until a module is unloaded, so stale steps do no harm.
  struct Step {
    uintptr_t sp;
    uintptr_t pc;
    uint64_t token;
    FrameRule rule;
  };

  // The memo is a window that slides with the depth of the stack, and comes back here when it loses track.
  static constexpr size_t kMemoSize = size_t{4} * kMaxDepth;
  static constexpr size_t kHome = kMemoSize / 2;

  static void describe(Step& step, uintptr_t sp, uintptr_t pc);
  uintptr_t frame_end(const Step* first, const Step* step, uintptr_t first_fp);
  uintptr_t frame_end_from_fp(const Step* first, const Step* step, uintptr_t first_fp);
  uintptr_t fp_of(const Step* first, const Step* step, uintptr_t first_fp);
  uintptr_t word_at(uintptr_t address);
  SiteId add_site(SiteHash hash, const Function& function) const;

  size_t first_ = 0;
  size_t count_ = 0;
  uint32_t unloads_seen_ = 0;
  ReadablePages readable_;
  std::array<Step, kMaxDepth> inner_{};
  std::array<Step, kMemoSize> memo_{};
};

}  // namespace whofreed
