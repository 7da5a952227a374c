#include "shim/stacks/walker.h"

#include <algorithm>
#include <utility>

#include "shim/base/lock.h"
#include "shim/process/settings.h"
#include "shim/stacks/rules.h"
#include "shim/stacks/unwinder.h"

namespace whofreed {
namespace {

using Kind = FrameRule::Kind;

constexpr uintptr_t kWord = sizeof(uintptr_t);
constexpr size_t kNoJoin = 0;
constexpr size_t kHome = StackWalker::kMemoSize / 2;  // where the window goes when it loses track

constexpr uint64_t inverse(uint64_t odd) {
  uint64_t guess = odd;
  for (int round = 0; round < 5; ++round) guess *= 2 - odd * guess;  // each doubles the bits that are right
  return guess;
}

constexpr auto powers_of(uint64_t base) {
  std::array<uint64_t, StackWalker::kMemoSize> powers{1};
  for (size_t place = 1; place < powers.size(); ++place) powers[place] = powers[place - 1] * base;
  return powers;
}

constexpr auto kWeights = powers_of(SiteHash::kBase);
constexpr auto kInverseWeights = powers_of(inverse(SiteHash::kBase));
static_assert(kWeights[7] * kInverseWeights[7] == 1);

}  // namespace

[[gnu::noinline]] SiteId capture_with_libunwind(const Function& function, Caller caller, size_t depth) {
  SiteId site = 0;
  aside([&] {
    std::array<trace::Frame, kMaxDepth> buffer;
    const std::span frames = unwind(Registers::of(caller), std::span(buffer).first(depth));
    site = sites.add(function, frames);
  });
  return site;
}

// 0 where the stack cannot be read, as at the end of a fiber's.
[[gnu::always_inline]] inline uintptr_t StackWalker::word_at(uintptr_t address) {
  return address % kWord == 0 && readable_.contains(address) ? load(address) : 0;
}

// 0 if the rules lead no further. `read(address)` gives a word of the stack, or for 0 the caller's fp.
template <typename Read>
[[gnu::always_inline]] inline uintptr_t StackWalker::frame_end(const Step* first, const Step* step,
                                                               Read read) {
  if (step->rule.kind == Kind::FromSp) [[likely]] {
    return step->sp + step->rule.offset;
  }
  if (step->rule.kind != Kind::FromFp && step->rule.kind != Kind::Realigned) return 0;
  // Most walks never need fp, so it is found on demand, in the nearest inner frame that saved it.
  const Step* after_saver = step;
  size_t realigned = 0;
  for (; after_saver != first && after_saver[-1].rule.saved_fp == 0; --after_saver) {
    realigned += after_saver[-1].rule.kind == Kind::Realigned ? 1 : 0;
  }
  uintptr_t fp = read(after_saver == first ? 0 : after_saver->sp + after_saver[-1].rule.saved_fp * kWord);
  for (; realigned > 0 && fp != 0; --realigned) fp = read(fp);
  if (fp < kPageSize) return 0;
  return step->rule.kind == Kind::FromFp ? fp + step->rule.offset : read(fp + step->rule.offset);
}

[[gnu::always_inline]] inline uintptr_t StackWalker::frame_end(const Step* first, const Step* step) {
  return frame_end(first, step,
                   [&](uintptr_t address) { return address == 0 ? first_fp_ : word_at(address); });
}

// Walks into inner_ until a frame is in the memo, and gives how many came before that one.
[[gnu::always_inline]] inline size_t StackWalker::walk_inner(uintptr_t sp, size_t depth, size_t& join) {
  Step* known = &memo_[first_];
  const Step* const known_end = &memo_[end_];
  uintptr_t mark = 0;
  size_t count = 0;
  for (uintptr_t pc = load(sp - kWord); pc != 0 && pc < kAfterFp; pc = word_at(sp - kWord)) {
    while (known != known_end && known->sp < sp) ++known;
    if (known != known_end && known->sp == sp && known->return_address() == pc) {
      known->pc = pc | mark;
      join = static_cast<size_t>(known - memo_.data());
      break;
    }
    Step& step = inner_[count];
    step.sp = sp;
    step.pc = pc | mark;
    look_up_rule(pc, step.rule);
    mark = step.rule.kind == Kind::FromSp ? 0 : kAfterFp;
    if (++count == depth || (sp = frame_end(inner_.data(), &step)) == 0) break;
  }
  return count;
}

// For a step that is new at that place in the memo: keeps its frame, and gives what that adds to the sums.
[[gnu::always_inline]] inline uint64_t StackWalker::weigh(size_t place, const Step& step) {
  frames_[place] = step.frame();
  return SiteHash::token(frames_[place]) * kWeights[place];
}

// SiteHash's sum of the memo's frames in [from, to).
[[gnu::always_inline]] inline uint64_t StackWalker::sum_of(size_t from, size_t to) const {
  return (memo_[to].sum_before - memo_[from].sum_before) * kInverseWeights[from];
}

// Gives the first step before `end` that is not confirmed by its slot alone, or else `end`.
[[gnu::always_inline]] inline StackWalker::Step* StackWalker::confirm(Step* step, Step* end) {
  if (step >= end) return step;
  const uintptr_t pc = std::exchange(end->pc, kAfterFp);  // saves a comparison at each step
#pragma GCC unroll 4
  for (; step->pc < kAfterFp; ++step) {
    if (load(step->sp - kWord) != step->pc) break;
  }
  end->pc = pc;
  return step;
}

// Puts the inner frames in front of the step at `join`.
[[gnu::always_inline]] inline void StackWalker::place_inner(size_t count, size_t join) {
  const size_t first = first_ = join - count;
  uint64_t sum = memo_[join].sum_before;
  while (count-- > 0) {
    const Step& from = inner_[count];
    Step& to = memo_[first + count];
    sum -= weigh(first + count, from);
    to.sp = from.sp;
    std::atomic_signal_fence(std::memory_order_seq_cst);  // one wide load would have to wait for both stores
    to.pc = from.pc;
    to.rule = from.rule;
    to.sum_before = sum;
  }
}

// The steps before `from` are right. Confirms or replaces those from there up to `limit`.
[[gnu::always_inline]] inline void StackWalker::walk_outer(size_t from, size_t limit) {
  const Step* const first = &memo_[first_];
  Step* step = &memo_[from];
  Step* known_end = &memo_[std::min(end_, limit)];
  for (;; ++step) {
    step = confirm(step, known_end);
    if (step == &memo_[limit]) break;
    const uintptr_t sp = frame_end(first, step - 1);
    const uintptr_t pc = sp != 0 ? word_at(sp - kWord) : 0;
    if (pc == 0 || pc >= kAfterFp) break;
    if (step < known_end && step->sp == sp && step->return_address() == pc) continue;
    // Here the stack parts from the memo, whose later sums no longer hold.
    known_end = step;
    step->sp = sp;
    step->pc = step[-1].rule.kind == Kind::FromSp ? pc : pc | kAfterFp;
    look_up_rule(pc, step->rule);
    step[1].sum_before = step->sum_before + weigh(step - memo_.data(), *step);
    end_ = 0;
  }
  // Steps past the depth limit stay, for the next walk that starts further out.
  const auto reached = static_cast<size_t>(step - memo_.data());
  end_ = reached == limit ? std::max(end_, limit) : reached;
}

void StackWalker::forget() {
  end_ = first_;
  readable_ = {};
  recent_.clear();
}

// Gives the number of frames, which are in the memo from first_.
size_t StackWalker::walk(Caller caller, size_t depth) {
  if (const uint32_t unloads = rules.unloads.load(std::memory_order_acquire); unloads != unloads_seen_) {
    unloads_seen_ = unloads;
    forget();
  }
  first_fp_ = caller.fp;
  // At the edge of the memo, start afresh.
  if (first_ <= kMaxDepth || end_ + kMaxDepth >= kMemoSize) end_ = first_;
  size_t join = kNoJoin;
  const size_t inner = walk_inner(caller.sp, depth, join);
  if (join == kNoJoin && inner == 0) return 0;
  const size_t unconfirmed = join == kNoJoin ? kHome : join + 1;
  if (join == kNoJoin) join = end_ = kHome;
  place_inner(inner, join);
  walk_outer(unconfirmed, first_ + depth);
  return std::min(end_ - first_, depth);
}

// Gives the number of words, or 0 if they do not fit.
size_t StackWalker::list_dependencies(size_t count, KnownStack& entry) {
  const Step* const first = &memo_[first_];
  const Step* const end = first + count;
  const uintptr_t first_sp = first->sp;
  size_t words = 0;
  uintptr_t offsets = 0;  // a run of fixed frames only goes up, so its ends stand for it
  entry.set_word(words++, 0, first->return_address());
  for (const Step* step = first + 1;; ++step) {
    for (; step != end && step->pc < kAfterFp; ++step) entry.set_word(words++, step->sp - first_sp, step->pc);
    offsets |= step[-1].sp - first_sp;
    if (step == end) break;
    frame_end(first, step - 1, [&](uintptr_t address) {
      if (address == 0) return entry.depend_on_fp(first_fp_), first_fp_;
      const uintptr_t offset = address + kWord - first_sp;
      offsets |= words + (end - step) < KnownStack::kMostWords ? offset : KnownStack::kReach;
      if (offsets < KnownStack::kReach) entry.set_word(words++, offset, load(address));
      return load(address);
    });
    offsets |= step->sp - first_sp;
    entry.set_word(words++, step->sp - first_sp, step->return_address());
  }
  return offsets < KnownStack::kReach ? words : 0;
}

SiteId StackWalker::add_site(SiteHash hash, const Function& function, size_t count) const {
  SiteTable::PieceSums sums;
  for (size_t from = 0, index = 0; from < count; from += SiteTable::kPieceFrames)
    sums[index++] = sum_of(first_ + from, first_ + std::min(from + SiteTable::kPieceFrames, count));
  return sites.add(hash, function, std::span(frames_).subspan(first_, count), sums);
}

[[gnu::noinline]] SiteId StackWalker::capture_slow(const Function& function, Caller caller) {
  const size_t depth = options.depth;
  const size_t count = walk(caller, depth);
  if (count == 0) return 0;
  const Step* const first = &memo_[first_];
  const Kind last = first[count - 1].rule.kind;
  if (last == Kind::Irregular) return capture_with_libunwind(function, caller, depth);

  const SiteHash hash(&function, sum_of(first_, first_ + count));
  sites.prefetch(hash);
  if (const SiteId site = recent_.find_walked(function, caller, hash)) return site;
  // A stack that merely could not be followed further may go on next time. The last word of one that has no
  // unwind information may be no address at all.
  const bool can_keep = (count == depth || last == Kind::Outermost) && count <= KnownStack::kMostWords &&
                        first[count - 1].return_address() <= KnownStack::kLargestValue;
  KnownStack* entry = can_keep ? recent_.start(function, caller, hash) : nullptr;
  const size_t words = entry != nullptr ? list_dependencies(count, *entry) : 0;
  SiteId site = sites.find(hash);
  if (site == 0) site = add_site(hash, function, count);
  if (entry != nullptr) recent_.finish(*entry, words, site);
  return site;
}

[[gnu::noinline, gnu::flatten]] SiteId StackWalker::capture_next(const Function& function, Caller caller,
                                                                 uintptr_t found) {
  const SiteId site = recent_.find_next(function, caller, found);
  return site != 0 ? site : capture_slow(function, caller);
}

SiteId StackWalker::capture(const Function& function, Caller caller) {
  if (rules.unloads.load(std::memory_order_acquire) != unloads_seen_) [[unlikely]] {
    return capture_slow(function, caller);
  }
  const auto [site, found] = recent_.compare_with_latest(function, caller);
  if (site != 0) [[likely]] {
    return site;
  }
  return capture_next(function, caller, found);
}

bool StackWalker::may_return_through(Caller caller, uintptr_t end, uintptr_t pc, ModuleId module) {
  constexpr size_t kDepth = 16;
  if (caller.pc() == pc) return true;
  const size_t count = walk(caller, kDepth);
  for (size_t index = first_ + 1; index < first_ + count; ++index) {
    if (memo_[index].sp >= end) return memo_[index].sp == end && memo_[index - 1].return_address() == pc;
  }
  return count == kDepth || count == 0 || memo_[first_ + count - 1].rule.module == module;
}

bool StackWalker::stack_contains(Caller caller, uintptr_t address) {
  constexpr uintptr_t kReach = uintptr_t{8} << 20;
  if (address - caller.sp > kReach) return false;
  const size_t count = walk(caller, kMaxDepth);
  return count > 0 && address < memo_[first_ + count - 1].sp;
}

}  // namespace whofreed
