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
  class Entry {
   public:
    static constexpr size_t kMostWords = 49;  // the default depth with frame pointers
    static constexpr size_t kReach = (UINT16_MAX + 1) * sizeof(uintptr_t);

    // `offset` counts bytes from the first return address, and is below kReach.
    void set_word(size_t position, uintptr_t offset, uintptr_t value) {
      indices_[position] = static_cast<uint16_t>(offset / sizeof(uintptr_t));
      values_[position] = value;
    }
    void depend_on_fp(uintptr_t fp) { fp_ = fp; }

    // With no words, for a walk that cannot be kept.
    void finish(size_t words, SiteId site) {
      set_word(words, 0, 0);  // cannot match, since the first return address is not 0
      count_ = static_cast<uint32_t>(words);
      site_ = words > 0 ? site : 0;
    }

   private:
    friend RecentStacks;

    template <size_t... Index>
    [[nodiscard, gnu::always_inline]] size_t first_difference(std::index_sequence<Index...>) const {
      const auto* stack = pointer_to<const uintptr_t>(base_);
      size_t different = kMostWords;
      (void)((stack[indices_[Index]] == values_[Index] || (different = Index, false)) && ...);
      return different;
    }

    [[nodiscard, gnu::always_inline]] SiteId site_if_current(const Function& function, Caller caller) const {
      const bool is_current = base_ == base_of(caller) && function_ == &function &&
                              (fp_ == 0 || fp_ == caller.fp) &&
                              first_difference(std::make_index_sequence<kMostWords>()) == count_;
      return is_current ? site_ : 0;
    }

    uintptr_t base_;
    const Function* function_;
    uintptr_t fp_;  // 0 if the walk did not use the register
    SiteId site_;
    uint32_t count_;
    std::array<uint16_t, kMostWords + 1> indices_;
    std::array<uintptr_t, kMostWords + 1> values_;
  };

  // 0 if the stack is not among them.
  [[gnu::always_inline]] SiteId find(const Function& function, Caller caller) {
    Pair& pair = pair_for(caller);
    for (int turn = 0; turn < 2; ++turn) {
      if (const SiteId site = entries_[pair[0]].site_if_current(function, caller)) return site;
      std::swap(pair[0], pair[1]);
    }
    return 0;
  }

  // Makes room for the walk that `find` has just missed. Null unless another has begun there lately: a deep
  // recursion is ever somewhere else, and listing its words would cost as much as the walk.
  Entry* start(const Function& function, Caller caller) {
    const auto mark = static_cast<uint16_t>(key_of(caller) >> 16);
    if (std::exchange(last_missed_[key_of(caller) >> 32 & (last_missed_.size() - 1)], mark) != mark)
      return nullptr;
    Pair& pair = pair_for(caller);
    std::swap(pair[0], pair[1]);
    // Entries are handed out in turn, so a thread with few call sites touches few pages.
    if (entries_[pair[0]].base_ != base_of(caller) || pair[0] == pair[1])
      pair[0] = last_ = 1 + last_ % (kEntries - 1);
    Entry& entry = entries_[pair[0]];
    entry.base_ = base_of(caller);
    entry.function_ = &function;
    entry.fp_ = 0;
    return &entry;
  }

  void clear() { pairs_ = {}; }

 private:
  using Pair = std::array<uint16_t, 2>;  // the latest first; entry 0 is never used

  static constexpr size_t kEntries = 256;
  static constexpr int kPairBits = 10;

  static uintptr_t base_of(Caller caller) { return caller.sp - sizeof(uintptr_t); }
  static uint64_t key_of(Caller caller) { return (caller.pc() ^ caller.sp << 16) * kGoldenRatio; }
  Pair& pair_for(Caller caller) { return pairs_[key_of(caller) >> (64 - kPairBits)]; }

  uint16_t last_ = 0;
  std::array<Pair, size_t{1} << kPairBits> pairs_{};
  std::array<uint16_t, 2 * kEntries> last_missed_{};
  std::array<Entry, kEntries> entries_{};
};

}  // namespace whofreed
