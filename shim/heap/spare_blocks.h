#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace whofreed {

// A few of mimalloc's blocks that have just left one thread's quarantine, by span. Checking a block brought
// it into the cache, so it is the cheapest to hand out next; mimalloc would let it go cold first. Valid when
// zeroed.
class SpareBlocks {
 public:
  static constexpr size_t kSpanLimit = 512;

  // False if there is no room.
  bool keep(uintptr_t address, size_t span) {
    if (span >= kSpanLimit) return false;
    Stack& stack = by_span_[span / kSpanStep];
    if (stack.count == stack.addresses.size()) return false;
    stack.addresses[stack.count++] = address;
    return true;
  }

  // 0 if there is none. `span` is below kSpanLimit.
  uintptr_t take(size_t span) {
    Stack& stack = by_span_[span / kSpanStep];
    return stack.count > 0 ? stack.addresses[--stack.count] : 0;
  }

 private:
  static constexpr size_t kSpanStep = 16;

  struct Stack {
    size_t count;
    std::array<uintptr_t, 62> addresses;
  };

  std::array<Stack, kSpanLimit / kSpanStep> by_span_{};
};

}  // namespace whofreed
