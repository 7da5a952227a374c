#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "shim/arch/machine.h"
#include "shim/base/usually.h"
#include "shim/stacks/sites.h"

namespace whofreed {

// A walk, kept as the list of stack words that decided it. If those words are all unchanged, so is the site:
// independent loads, with no rule and no hash. They are compared in the order of the walk, so none is read
// that a walk would not read. When zeroed it matches no stack.
class alignas(64) KnownStack {
 public:
  static constexpr size_t kMostWords = 51;  // the default depth with frame pointers
  static constexpr int kValueShift = 16;    // below a value is its place in the stack
  static constexpr size_t kReach = sizeof(uintptr_t) << kValueShift;
  static constexpr uintptr_t kLargestValue = UINTPTR_MAX >> kValueShift;

  struct Comparison {
    SiteId site;      // 0 unless the stack is this one
    uintptr_t found;  // the first word that differs; 0 if the stack begins elsewhere
  };

  [[nodiscard, gnu::always_inline]] Comparison compare(const Function& function, Caller caller) const {
    if (base_ != base_of(caller) || function_ != &function) [[unlikely]] {
      return {};
    }
    if (fp_ != 0 && fp_ != caller.fp) [[unlikely]] {
      return {0, caller.fp};
    }
    const auto* stack = pointer_to<const uintptr_t>(base_);
    size_t index = 0;
    uintptr_t expected = 0;
#pragma GCC unroll 64
    for (const uint64_t word : words_) {
      index = static_cast<uint16_t>(word);
      expected = word >> kValueShift;
      if (!usually(stack[index] == expected)) break;
    }
    if (expected == 0) [[likely]] {
      return {site_, 0};
    }
    return {
        0, __atomic_load_n(&stack[index], __ATOMIC_RELAXED)};  // read again, or each step above would keep it
  }

  void start(const Function& function, Caller caller) {
    base_ = base_of(caller);
    function_ = &function;
    fp_ = 0;
  }

  // `offset` counts bytes from the first return address, and is below kReach.
  void set_word(size_t position, uintptr_t offset, uintptr_t value) {
    words_[position] = (value << kValueShift) + offset / sizeof(uintptr_t);
  }
  void depend_on_fp(uintptr_t fp) { fp_ = fp; }

  // With no words, for a walk that cannot be kept. Gives the bytes that are in use.
  size_t finish(size_t words, SiteId site) {
    words_[words] = 0;  // cannot match, since the first return address is not 0
    site_ = words > 0 ? site : 0;
    return offsetof(KnownStack, words_) + (words + 1) * sizeof(uint64_t);
  }

 private:
  static uintptr_t base_of(Caller caller) { return caller.sp - sizeof(uintptr_t); }

  uintptr_t base_;
  const Function* function_;
  uintptr_t fp_;  // 0 if the walk did not use the register
  SiteId site_;
  std::array<uint64_t, kMostWords + 1> words_;
};

}  // namespace whofreed
