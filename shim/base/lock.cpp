#include "shim/base/lock.h"

#include <csignal>

#include "shim/arch/machine.h"
#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/memory.h"

namespace whofreed {

constinit ForkPage fork_page;

namespace {

constexpr size_t kSideStackSize = size_t{256} << 10;
constexpr unsigned kSpins = 200;

alignas(16) constinit std::array<char, kSideStackSize> side_stack{};
constinit thread_local unsigned lock_depth;
constinit thread_local bool on_side_stack;

}  // namespace

Lock::Lock() {
  if (lock_depth++ > 0) return;
  for (unsigned attempt = 0; fork_page.locked.load(std::memory_order_relaxed) ||
                             fork_page.locked.exchange(true, std::memory_order_acquire);
       ++attempt) {
    attempt < kSpins ? spin_pause() : back_off(attempt - kSpins);
  }
}

Lock::~Lock() {
  if (lock_depth == 1) fork_page.locked.store(false, std::memory_order_release);
  --lock_depth;
}

void run_aside(void (*work)(void*), void* context) {
  if (on_side_stack) return work(context);
  const KeepErrno keep;
  const uint64_t all = ~uint64_t{0};
  uint64_t previous = 0;
  kernel(SYS_rt_sigprocmask, SIG_SETMASK, &all, &previous, sizeof all);
  {
    const Lock lock;
    on_side_stack = true;
    whofreed_call_on_stack(context, work, side_stack.data() + side_stack.size());
    on_side_stack = false;
  }
  kernel(SYS_rt_sigprocmask, SIG_SETMASK, &previous, nullptr, sizeof previous);
}

}  // namespace whofreed
