#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "shim/arch/machine.h"
#include "shim/stacks/sites.h"

namespace whofreed {

// One thread's recent walks, by the return address and stack pointer where they began. Each is kept as the
// list of stack words that decided it. If those words are all unchanged, so is the site: independent loads,
// with no rule and no hash. They are compared in the order of the walk, so none is read that a walk would not
// read. Valid when zeroed.
class RecentStacks {
 public:
  class alignas(64) Entry {
   public:
    static constexpr size_t kMostWords = 51;  // the default depth with frame pointers
    static constexpr size_t kReach = (UINT16_MAX + 1) * sizeof(uintptr_t);

    // `slot` is less than kReach above the first return address, which is at `base`. `value` is an address.
    void set_word(size_t position, uintptr_t base, uintptr_t slot, uintptr_t value) {
      words_[position] = (value << kValueShift) + (slot - base) / sizeof(uintptr_t);
    }
    void depend_on_fp(uintptr_t fp) { fp_ = fp; }

    // With no words, for a walk that cannot be kept.
    void finish(size_t words, SiteId site) {
      words_[words] = 0;  // cannot match, since the first return address is not 0
      site_ = words > 0 ? site : 0;
    }

    // 0 unless the stack is this one.
    [[nodiscard, gnu::always_inline]] SiteId site_if_current(const Function& function, Caller caller) const {
      if (base_ != base_of(caller) || function_ != &function) [[unlikely]] {
        return 0;
      }
      if (fp_ != 0 && fp_ != caller.fp) [[unlikely]] {
        return 0;
      }
      const auto* stack = pointer_to<const uintptr_t>(base_);
      uintptr_t expected = 0;
#pragma GCC unroll 64
      for (const uint64_t word : words_) {
        const uintptr_t found = stack[static_cast<uint16_t>(word)];
        expected = word >> kValueShift;
        if (__builtin_expect_with_probability(found != expected, true, 0.01)) break;
      }
      return expected == 0 ? site_ : 0;
    }

   private:
    friend RecentStacks;

    static constexpr int kValueShift = 16;

    uintptr_t base_;
    const Function* function_;
    uintptr_t fp_;  // 0 if the walk did not use the register
    SiteId site_;
    std::array<uint64_t, kMostWords + 1> words_;
  };

  // The latest walk that began there, or some other.
  [[nodiscard, gnu::always_inline]] const Entry& latest(Caller caller) {
    return entry_at(pair_for(caller)[0]);
  }

  // Makes the one before it the latest.
  void turn(Caller caller) { std::swap(pair_for(caller)[0], pair_for(caller)[1]); }

  // Makes room for the walk that is neither of the two. Null unless another has begun there lately: a deep
  // recursion is ever somewhere else, and listing its words would cost as much as the walk.
  Entry* start(const Function& function, Caller caller) {
    const auto mark = static_cast<uint16_t>(key_of(caller) >> 16);
    if (std::exchange(last_missed_[key_of(caller) >> 32 & (last_missed_.size() - 1)], mark) != mark)
      return nullptr;
    Pair& pair = pair_for(caller);
    // Entries are handed out in turn, so a thread with few call sites touches few pages.
    if (entry_at(pair[0]).base_ != base_of(caller) || pair[0] == pair[1]) {
      last_ = 1 + last_ % (kEntries - 1);
      pair[0] = last_ * sizeof(Entry) / sizeof(uint64_t);
    }
    Entry& entry = entry_at(pair[0]);
    entry.base_ = base_of(caller);
    entry.function_ = &function;
    entry.fp_ = 0;
    return &entry;
  }

  void clear() { pairs_ = {}; }

 private:
  using Pair = std::array<uint16_t, 2>;  // in words from entry 0, which is never used; the latest first

  static constexpr size_t kEntries = 256;
  static constexpr int kPairBits = 10;

  static uintptr_t base_of(Caller caller) { return caller.sp - sizeof(uintptr_t); }
  static uint64_t key_of(Caller caller) { return (caller.pc() ^ caller.sp << 16) * kGoldenRatio; }
  Pair& pair_for(Caller caller) { return pairs_[key_of(caller) >> (64 - kPairBits)]; }

  Entry& entry_at(uint16_t word) {
    return *pointer_to<Entry>(address_of(entries_.data()) + word * sizeof(uint64_t));
  }

  uint16_t last_ = 0;
  std::array<Pair, size_t{1} << kPairBits> pairs_{};
  std::array<uint16_t, 2 * kEntries> last_missed_{};
  std::array<Entry, kEntries> entries_{};
};

}  // namespace whofreed
