#include "shim/base/lock.h"

#include "shim/arch/machine.h"
#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/memory.h"

namespace whofreed {

constinit ForkPage fork_page;

namespace {

constexpr size_t kSideStackSize = size_t{512} << 10;
constexpr unsigned kSpins = 200;

alignas(16) constinit std::array<char, kSideStackSize> side_stack{};
constinit VectorState vectors;
constinit bool keeps_vectors;
constinit std::atomic<void (*)()> relief;
constinit thread_local bool on_side_stack;

bool try_lock() {
  uintptr_t nobody = 0;
  return fork_page.lock_holder.compare_exchange_strong(nobody, thread_pointer(), std::memory_order_acquire);
}

void wait_until_unlocked() {
  for (unsigned attempt = 0; fork_page.lock_holder.load(std::memory_order_relaxed) != 0; ++attempt) {
    attempt < kSpins ? spin_pause() : back_off(attempt - kSpins);
    if (auto* const relieve = attempt > kSpins ? relief.load() : nullptr) relieve();
  }
}

void run_on_side_stack(void (*work)(void*), void* context) {
  on_side_stack = true;
  const bool keeps = keeps_vectors;
  if (keeps) vectors.save();
  whofreed_call_on_stack(context, work, side_stack.data() + side_stack.size());
  if (keeps) vectors.restore();
  on_side_stack = false;
}

}  // namespace

bool holds_lock() { return fork_page.lock_holder.load(std::memory_order_relaxed) == thread_pointer(); }

void unlock() { fork_page.lock_holder.store(0, std::memory_order_release); }

Lock::Lock() : is_outermost_(!holds_lock()) {
  while (is_outermost_ && !try_lock()) wait_until_unlocked();
}

Lock::~Lock() {
  if (is_outermost_) unlock();
}

void call_during_long_waits(void (*relieve)()) { relief = relieve; }

void keep_vectors_aside() { keeps_vectors = true; }

void run_aside(void (*work)(void*), void* context) {
  if (on_side_stack) return work(context);
  const KeepErrno keep;
  const bool is_outermost = !holds_lock();
  // The wait is open to signals: a garbage collector may have stopped the holder, and wants to stop this
  // thread too.
  for (;; wait_until_unlocked()) {
    const BlockedSignals blocked;
    if (is_outermost && !try_lock()) continue;
    run_on_side_stack(work, context);
    if (is_outermost) unlock();
    return;
  }
}

}  // namespace whofreed
