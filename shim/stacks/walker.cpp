#include "shim/stacks/walker.h"

#include <algorithm>

#include "shim/base/lock.h"
#include "shim/stacks/rules.h"
#include "shim/stacks/unwinder.h"

namespace whofreed {
namespace {

using Kind = FrameRule::Kind;

constexpr uintptr_t kWord = sizeof(uintptr_t);

[[gnu::noinline]] SiteId capture_with_libunwind(const Function& function, Caller caller, size_t depth) {
  SiteId site = 0;
  aside([&] {
    std::array<trace::Frame, kMaxDepth> buffer;
    const std::span frames = unwind(Registers::of(caller), std::span(buffer).first(depth));
    SiteHash hash(function);
    for (size_t position = 0; position < frames.size(); ++position)
      hash.add(position, SiteHash::token(frames[position]));
    site = sites.add(hash, function, frames.size(), [&](size_t position) { return frames[position]; });
  });
  return site;
}

}  // namespace

inline void StackWalker::describe(Step& step, uintptr_t sp, uintptr_t pc) {
  const FrameRule rule = rule_at(pc);
  step = {sp, pc, SiteHash::token(trace::Frame::of(rule.module, pc - 1)), rule};
}

// 0 where the stack cannot be read, as at the end of a fiber's.
inline uintptr_t StackWalker::word_at(uintptr_t address) {
  return address % kWord == 0 && readable_.contains(address) ? load(address) : 0;
}

// Most walks never need fp, so it is found on demand, in the nearest inner frame that saved it.
inline uintptr_t StackWalker::fp_of(const Step* first, const Step* step, uintptr_t first_fp) {
  size_t realigned = 0;
  for (; step != first && step[-1].rule.saved_fp == 0; --step)
    realigned += step[-1].rule.kind == Kind::Realigned ? 1 : 0;
  uintptr_t fp = step == first ? first_fp : word_at(step->sp + step[-1].rule.saved_fp * kWord);
  for (; realigned > 0; --realigned) fp = word_at(fp);
  return fp;
}

inline uintptr_t StackWalker::frame_end_from_fp(const Step* first, const Step* step, uintptr_t first_fp) {
  if (step->rule.kind != Kind::FromFp && step->rule.kind != Kind::Realigned) return 0;
  const uintptr_t place = fp_of(first, step, first_fp) + step->rule.offset;
  return step->rule.kind == Kind::FromFp ? place : word_at(place);
}

// 0 if the rules lead no further.
inline uintptr_t StackWalker::frame_end(const Step* first, const Step* step, uintptr_t first_fp) {
  if (step->rule.kind == Kind::FromSp) [[likely]] {
    return step->sp + step->rule.offset;
  }
  return frame_end_from_fp(first, step, first_fp);
}

SiteId StackWalker::capture(const Function& function, Caller caller, size_t depth) {
  if (const uint32_t unloads = rules.unloads.load(std::memory_order_acquire); unloads != unloads_seen_)
      [[unlikely]] {
    unloads_seen_ = unloads;
    count_ = 0;
    memo_ = {};
    readable_ = {};
  }
  SiteHash hash(function);
  uintptr_t sp = caller.sp;
  uintptr_t pc = caller.pc();
  size_t count = 0;

  // The inner frames, by look-up, until one is in the memo.
  Step* step = &memo_[first_];
  const Step* const memo_end = step + count_;
  bool joined = false;
  while (pc != 0) {
    while (step != memo_end && step->sp < sp) ++step;
    joined = step != memo_end && step->sp == sp && step->pc == pc;
    if (joined) break;
    Step& inner = inner_[count];
    describe(inner, sp, pc);
    hash.add(count, inner.token);
    if (++count == depth || (sp = frame_end(inner_.data(), &inner, caller.fp)) == 0) break;
    pc = word_at(sp - kWord);
  }
  const auto position = static_cast<size_t>(step - memo_.data());
  first_ = joined && position >= count && position + kMaxDepth < kMemoSize ? position - count : kHome;
  Step* const first = &memo_[first_];
  step = first + count;
  for (size_t index = 0; index < count; ++index) first[index] = inner_[index];

  // The outer frames, by the memo wherever it agrees with the stack.
  while (joined) {
    // An sp that is in the memo has been read from before.
    if (step->sp != sp || step->pc != load(sp - kWord)) [[unlikely]] {
      if ((pc = word_at(sp - kWord)) == 0) break;
      describe(*step, sp, pc);
    }
    hash.add(count, step->token);
    if (++count == depth) break;
    if (step->rule.kind == Kind::FromSp) [[likely]] {
      sp += step->rule.offset;
    } else if ((sp = frame_end_from_fp(first, step, caller.fp)) == 0) {
      break;
    }
    ++step;
  }
  count_ = count;

  if (count == 0) [[unlikely]] {
    return 0;
  }
  if (first[count - 1].rule.kind == Kind::Irregular) [[unlikely]] {
    return capture_with_libunwind(function, caller, depth);
  }
  const SiteId known = sites.find(hash);
  return known != 0 ? known : add_site(hash, function);
}

[[gnu::noinline]] SiteId StackWalker::add_site(SiteHash hash, const Function& function) const {
  return sites.add(hash, function, count_, [&](size_t position) {
    const Step& step = memo_[first_ + position];
    return trace::Frame::of(step.rule.module, step.pc - 1);
  });
}

}  // namespace whofreed
