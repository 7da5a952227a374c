#include "shim/leaks/realloc_gate.h"

#include "shim/base/fork_page.h"
#include "shim/checker/checker.h"
#include "shim/leaks/stopped_threads.h"

namespace whofreed::leaks {
namespace {

constinit thread_local std::atomic<int> passes_held;
constinit siginfo_t put_off{};

bool try_to_pass() {
  for (uint64_t seen = fork_page.realloc_gate; seen < ForkPage::kOneSearch;) {
    if (fork_page.realloc_gate.compare_exchange_weak(seen, seen + 1)) return true;
  }
  clear_up_after_checker();
  return false;
}

}  // namespace

void ReallocPass::enter() {
  ++passes_held;
  if (!Patience(kNapsOfSearch).wait_until(try_to_pass)) ++fork_page.realloc_gate;
}

void ReallocPass::leave() {
  --fork_page.realloc_gate;
  if (--passes_held != 0 || put_off.si_signo == 0) return;
  siginfo_t signal = put_off;
  put_off.si_signo = 0;
  kernel(SYS_rt_tgsigqueueinfo, kernel(SYS_getpid), kernel(SYS_gettid), signal.si_signo, &signal);
}

bool ReallocPass::put_off_until_end(const siginfo_t& signal) {
  // Only once, in case the thread has jumped out of its realloc.
  if (passes_held == 0 || put_off.si_signo != 0) return false;
  put_off = signal;
  return true;
}

ClosedReallocGate::ClosedReallocGate() {
  fork_page.realloc_gate += ForkPage::kOneSearch;
  if (passes_held == 0) Patience(kNapsOfSearch).wait_until([] { return !has_thread_inside(); });
}

ClosedReallocGate::~ClosedReallocGate() { fork_page.realloc_gate -= ForkPage::kOneSearch; }

bool ClosedReallocGate::has_thread_inside() { return fork_page.realloc_gate % ForkPage::kOneSearch != 0; }

}  // namespace whofreed::leaks
