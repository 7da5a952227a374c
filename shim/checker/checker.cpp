#include "shim/checker/checker.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <utility>

#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/base/memory.h"
#include "shim/process/settings.h"
#include "shim/record/process_record.h"
#include "shim/record/truncation.h"

extern "C" int __sigaction(int, const struct sigaction*, struct sigaction*);  // NOLINT: glibc's name

namespace whofreed {
namespace {

constexpr size_t kCheckerStackSize = size_t{1} << 20;
constexpr size_t kTlsMargin = size_t{64} << 10;
constexpr int kParentEndedSignal = SIGHUP;

using Landing = std::array<void*, 5>;

void (*checker_work)() = nullptr;
constinit uintptr_t checker_stack_top;
constinit uintptr_t checker_thread_pointer;
constinit size_t checker_tls_size;
constinit thread_local Landing* landing;

void end_checker() { kernel(SYS_exit_group, 0); }

// The signal also comes when just the thread that started the checker has ended.
void end_if_orphaned() {
  if (kernel(SYS_getppid) != fork_page.pid) end_checker();
}

void on_checker_signal(int number, siginfo_t* info, void* /*context*/) {
  if (number == kParentEndedSignal) return end_if_orphaned();
  if (survive_truncation(*info)) return;
  // A core dump would end every process that shares the memory.
  if (landing != nullptr) __builtin_longjmp(landing->data(), 1);
  note_gap(trace::kNoChecker);
  end_checker();
}

void handle_checker_signals() {
  struct sigaction action {};
  action.sa_sigaction = on_checker_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  uint64_t open = 0;
  for (const int number : {kParentEndedSignal, SIGSEGV, SIGBUS, SIGSYS}) {
    // Past whatever stands in front of sigaction, whose state is the program's.
    __sigaction(number, &action, nullptr);
    open |= signal_bit(number);
  }
  kernel(SYS_rt_sigprocmask, SIG_UNBLOCK, &open, nullptr, sizeof open);
}

int checker_main(void* /*nothing*/) {
  kernel(SYS_prctl, PR_SET_NAME, "whofreed-check");
  handle_checker_signals();
  kernel(SYS_prctl, PR_SET_PDEATHSIG, kParentEndedSignal);
  end_if_orphaned();
  for (unsigned attempt = 0; fork_page.checker_pid == 0; ++attempt) back_off(attempt);
  checker_work();
  return 0;
}

bool prepare_checker_memory() {
  if (checker_stack_top == 0) {
    // Static thread-local storage lies below the thread pointer.
    const uintptr_t lowest = std::min(address_of(&errno), address_of(static_cast<void*>(&landing)));
    checker_tls_size = round_up(thread_pointer() - lowest + kTlsMargin, kPageSize);
    const uintptr_t stack = address_of(map_stack(kCheckerStackSize + checker_tls_size + kPageSize));
    if (stack == 0) return false;
    checker_stack_top = stack + kCheckerStackSize;
    checker_thread_pointer = checker_stack_top + checker_tls_size;
  }
  clear_pages(pointer_to(checker_stack_top), checker_tls_size);
  make_thread_control_block(checker_thread_pointer);
  return true;
}

void reap_checker() {
  const int pid = fork_page.checker_pid.exchange(0);
  while (pid != 0 && kernel(SYS_wait4, pid, nullptr, __WCLONE, nullptr) == -EINTR) {
  }
  if (pid == 0) return;
  // It may have been killed anywhere.
  uintptr_t holder = checker_thread_pointer;
  fork_page.lock_holder.compare_exchange_strong(holder, 0);
  fork_page.scanners &= ~ForkPage::kCheckersScan;
  fork_page.realloc_gate &= ForkPage::kOneSearch - 1;
}

// A table of descriptors that has been parted with cannot be shared again, so that is left to a thread. It
// borrows the stack and the thread-local storage while this one waits.
template <typename Work>
[[gnu::noinline]] bool run_in_thread(int flags, Work work) {
  constexpr size_t kOwnFrames = 4096;
  return clone([](void* context) { return (*static_cast<Work*>(context))(), 0; },
               pointer_to(round_down(address_of(__builtin_frame_address(0)) - kOwnFrames, 16)),
               flags | CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_VFORK | CLONE_UNTRACED, &work) >= 0;
}

bool claim_checker() { return fork_page.has_checker == 0 && fork_page.has_checker.exchange(1) == 0; }

// False if one is running.
bool reap_ended_checker() {
  const BlockedSignals blocked;
  if (!claim_checker()) return false;
  reap_checker();
  fork_page.has_checker = 0;
  return true;
}

}  // namespace

CheckerStart start_checker(void (*work)()) {
  if (fork_page.has_checker != 0) return CheckerStart::Busy;
  const KeepErrno keep;
  const BlockedSignals blocked;
  if (!claim_checker()) return CheckerStart::Busy;
  reap_checker();
  call_during_long_waits(clear_up_after_checker);
  checker_work = work;
  const int pid = !prepare_checker_memory()
                      ? -1
                      : clone(checker_main, pointer_to(checker_stack_top),
                              CLONE_VM | CLONE_FILES | CLONE_SETTLS | CLONE_CHILD_CLEARTID | CLONE_UNTRACED,
                              nullptr, nullptr, checker_thread_pointer, &fork_page.has_checker);
  if (pid < 0) {
    fork_page.has_checker = 0;
    return CheckerStart::Failed;
  }
  // Yama lets a child trace its parent only if the parent says so.
  if (options.leaks) kernel(SYS_prctl, PR_SET_PTRACER, pid, 0, 0, 0);
  fork_page.checker_pid = pid;
  return CheckerStart::Started;
}

void clear_up_after_checker() {
  if (fork_page.checker_pid != 0 && fork_page.has_checker == 0) reap_ended_checker();
}

void wait_for_checker() {
  if (fork_page.has_checker == 0 && fork_page.checker_pid == 0) return;
  constexpr timespec kRetry{0, 1'000'000};  // the kernel wakes only one waiter
  while (!reap_ended_checker()) kernel(SYS_futex, &fork_page.has_checker, FUTEX_WAIT, 1, &kRetry);
}

void run_with_own_descriptors(Descriptors copied, void (*work)()) {
  constexpr long kCloseRange = 436;  // Linux 5.9
  constexpr unsigned kUnshare = 2;
  bool is_done = false;
  if (copied == Descriptors::Standard) {
    run_in_thread(CLONE_FILES, [&] {
      is_done = kernel(kCloseRange, STDERR_FILENO + 1, UINT32_MAX, kUnshare) == 0;
      if (is_done) work();
    });
  }
  if (!is_done && !run_in_thread(0, work)) note_gap(trace::kNoChecker);
}

bool is_checker() { return thread_pointer() == checker_thread_pointer; }

bool run_catching_faults(void (*work)(void*), void* context) {
  Landing here;
  Landing* const outer = landing;
  if (__builtin_setjmp(here.data()) != 0) {
    landing = outer;
    return false;
  }
  landing = &here;
  work(context);
  landing = outer;
  return true;
}

}  // namespace whofreed
