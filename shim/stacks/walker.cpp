#include "shim/stacks/walker.h"

#include <algorithm>

#include "shim/base/lock.h"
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

[[gnu::noinline]] SiteId capture_with_libunwind(const Function& function, Caller caller, size_t depth) {
  SiteId site = 0;
  aside([&] {
    std::array<trace::Frame, kMaxDepth> buffer;
    const std::span frames = unwind(Registers::of(caller), std::span(buffer).first(depth));
    site = sites.add(SiteHash::of(&function, frames), function, frames.size(),
                     [&](size_t position) { return frames[position]; });
  });
  return site;
}

}  // namespace

// 0 where the stack cannot be read, as at the end of a fiber's.
[[gnu::always_inline]] inline uintptr_t StackWalker::word_at(uintptr_t address) {
  return address % kWord == 0 && readable_.contains(address) ? load(address) : 0;
}

// Most walks never need fp, so it is found on demand, in the nearest inner frame that saved it.
[[gnu::always_inline]] inline uintptr_t StackWalker::fp_of(const Step* first, const Step* step) {
  size_t realigned = 0;
  for (; step != first && step[-1].rule.saved_fp == 0; --step)
    realigned += step[-1].rule.kind == Kind::Realigned ? 1 : 0;
  uintptr_t fp = step == first ? first_fp_ : word_at(step->sp + step[-1].rule.saved_fp * kWord);
  for (; realigned > 0; --realigned) fp = word_at(fp);
  return fp;
}

// 0 if the rules lead no further.
[[gnu::always_inline]] inline uintptr_t StackWalker::frame_end(const Step* first, const Step* step) {
  if (step->rule.kind == Kind::FromSp) [[likely]] {
    return step->sp + step->rule.offset;
  }
  if (step->rule.kind != Kind::FromFp && step->rule.kind != Kind::Realigned) return 0;
  const uintptr_t place = fp_of(first, step) + step->rule.offset;
  return step->rule.kind == Kind::FromFp ? place : word_at(place);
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
    step.rule = rule_at(pc);
    mark = step.rule.kind == Kind::FromSp ? 0 : kAfterFp;
    if (++count == depth || (sp = frame_end(inner_.data(), &step)) == 0) break;
  }
  return count;
}

// Puts the inner frames in front of the step at `join`.
[[gnu::always_inline]] inline void StackWalker::place_inner(size_t count, size_t join) {
  first_ = join - count;
  uint64_t sum = memo_[join].sum_before;
  while (count-- > 0) {
    const Step& from = inner_[count];
    Step& to = memo_[first_ + count];
    sum -= SiteHash::token(from.frame()) * kWeights[first_ + count];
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
  const Step* known_end = &memo_[std::min(end_, limit)];
  for (;; ++step) {
    while (step < known_end && step->pc < kAfterFp && load(step->sp - kWord) == step->pc) ++step;
    if (step == &memo_[limit]) break;
    const uintptr_t sp = frame_end(first, step - 1);
    const uintptr_t pc = sp != 0 ? word_at(sp - kWord) : 0;
    if (pc == 0 || pc >= kAfterFp) break;
    if (step < known_end && step->sp == sp && step->return_address() == pc) continue;
    // Here the stack parts from the memo, whose later sums no longer hold.
    known_end = step;
    step->sp = sp;
    step->pc = step[-1].rule.kind == Kind::FromSp ? pc : pc | kAfterFp;
    step->rule = rule_at(pc);
    step[1].sum_before = step->sum_before + SiteHash::token(step->frame()) * kWeights[step - memo_.data()];
    end_ = 0;
  }
  // Steps past the depth limit stay, for the next walk that starts further out.
  const auto reached = static_cast<size_t>(step - memo_.data());
  end_ = reached == limit ? std::max(end_, limit) : reached;
}

SiteId StackWalker::capture(const Function& function, Caller caller, size_t depth) {
  if (const uint32_t unloads = rules.unloads.load(std::memory_order_acquire); unloads != unloads_seen_)
      [[unlikely]] {
    unloads_seen_ = unloads;
    end_ = first_;
    readable_ = {};
  }
  first_fp_ = caller.fp;
  size_t join = kNoJoin;
  const size_t inner = walk_inner(caller.sp, depth, join);
  if (join > inner && join + kMaxDepth < kMemoSize) [[likely]] {
    place_inner(inner, join);
    walk_outer(join + 1, first_ + depth);
  } else if (inner == 0) {
    // The window has slid to the edge of the memo, unless there is no frame at all.
    end_ = first_;
    return join != kNoJoin ? capture(function, caller, depth) : 0;
  } else {
    place_inner(inner, end_ = kHome);
    walk_outer(kHome, first_ + depth);
  }

  const size_t end = std::min(end_, first_ + depth);
  if (memo_[end - 1].rule.kind == Kind::Irregular) [[unlikely]] {
    return capture_with_libunwind(function, caller, depth);
  }
  const SiteHash hash(&function,
                      (memo_[end].sum_before - memo_[first_].sum_before) * kInverseWeights[first_]);
  const SiteId known = sites.find(hash);
  return known != 0 ? known : add_site(hash, function, end - first_);
}

[[gnu::noinline]] SiteId StackWalker::add_site(SiteHash hash, const Function& function, size_t count) const {
  return sites.add(hash, function, count, [&](size_t position) { return memo_[first_ + position].frame(); });
}

}  // namespace whofreed
