#pragma once

#include <array>
#include <cstdint>

#include "common/options.h"
#include "shim/arch/machine.h"
#include "shim/base/memory.h"
#include "shim/stacks/frame_rule.h"
#include "shim/stacks/recent_stacks.h"
#include "shim/stacks/sites.h"

namespace whofreed {

// Needs nothing of the thread's, and takes microseconds.
SiteId capture_with_libunwind(const Function& function, Caller caller, size_t depth);

// Turns one thread's current stack into a site. Valid when zeroed.
//
// Most stacks are recent ones. The rest are walked with the help of a memo of the last walk, from which they
// usually differ in a few inner frames. Those go by their rules. From where the two stacks join, it is enough
// that each remembered slot still holds its return address.
class StackWalker {
 public:
  // The memo is a window that slides with the depth of the stack.
  static constexpr size_t kMemoSize = size_t{4} * kMaxDepth;

  // To the depth that the options give.
  SiteId capture(const Function& function, Caller caller);

  void forget();

  // Whether `address` is in one of the first frames above `caller`.
  bool stack_contains(Caller caller, uintptr_t address);

  // False only if the stack is seen to have no frame at `pc` that ends at `end`. A walk that stops in
  // `module` has seen nothing, since that may lack unwind tables; one that stops elsewhere has reached the
  // end of a fiber.
  bool may_return_through(Caller caller, uintptr_t end, uintptr_t pc, ModuleId module);

 private:
  struct Step {
    uintptr_t sp;
    uintptr_t pc;  // with kAfterFp if the frame inside has no fixed size, so that this sp has to be computed
    FrameRule rule;
    uint64_t sum_before;  // of the tokens before this step, weighted by their places in the memo, plus any
                          // constant

    [[nodiscard]] uintptr_t return_address() const { return pc & ~kAfterFp; }
    [[nodiscard]] trace::Frame frame() const { return trace::Frame::of(rule.module, return_address() - 1); }
  };

  static constexpr uintptr_t kAfterFp = uintptr_t{1} << 63;

  uintptr_t word_at(uintptr_t address);

  template <typename Read>
  uintptr_t frame_end(const Step* first, const Step* step, Read read);
  uintptr_t frame_end(const Step* first, const Step* step);
  size_t walk_inner(uintptr_t sp, size_t depth, size_t& join);
  uint64_t weigh(size_t place, const Step& step);
  [[nodiscard]] uint64_t sum_of(size_t from, size_t to) const;
  static Step* confirm(Step* step, Step* end);
  void place_inner(size_t count, size_t join);
  void walk_outer(size_t from, size_t limit);
  size_t walk(Caller caller, size_t depth);
  size_t list_dependencies(size_t count, KnownStack& entry);
  [[nodiscard]] SiteId add_site(SiteHash hash, const Function& function, size_t count) const;
  SiteId capture_next(const Function& function, Caller caller, uintptr_t found);
  SiteId capture_slow(const Function& function, Caller caller);

  size_t first_ = 0;
  size_t end_ = 0;
  uintptr_t first_fp_ = 0;
  uint32_t unloads_seen_ = 0;
  ReadablePages readable_;
  std::array<Step, kMaxDepth> inner_{};
  std::array<Step, kMemoSize> memo_{};
  std::array<trace::Frame, kMemoSize> frames_{};  // of the memo's steps
  RecentStacks recent_;
};

}  // namespace whofreed
