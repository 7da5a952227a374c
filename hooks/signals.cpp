// Shows the program its own signal handlers and stacks, and none of the shim's.
#include <csignal>

#include "hooks/export.h"
#include "shim/guard/rules.h"
#include "shim/leaks/leaks.h"
#include "shim/loader/symbols.h"
#include "shim/process/fatal_signals.h"
#include "shim/process/start.h"
#include "shim/threads/this_thread.h"

namespace whofreed {
namespace {

using Action = struct sigaction;
using SignalFunction = Next<sighandler_t(int, sighandler_t)>;
using MaskFunction = Next<int(int, const sigset_t*, sigset_t*)>;

constinit MaskFunction next_sigprocmask("sigprocmask");
constinit MaskFunction next_pthread_sigmask("pthread_sigmask");
constinit Next<int(int, const Action*, Action*)> next_sigaction("sigaction");
constinit Next<int(const stack_t*, stack_t*)> next_sigaltstack("sigaltstack");
constinit SignalFunction next_signal("signal");
constinit SignalFunction next_sysv_signal("sysv_signal");

// A fault that is blocked ends the process at once, and with it the chance to name the instruction.
int set_mask(MaskFunction& next, int how, const sigset_t* set, sigset_t* previous) {
  if (!has_guard_rules || set == nullptr || how == SIG_UNBLOCK) return next(how, set, previous);
  sigset_t open_to_faults = *set;
  sigdelset(&open_to_faults, SIGSEGV);
  return next(how, &open_to_faults, previous);
}

sighandler_t set_handler(SignalFunction& next, int number, sighandler_t handler, unsigned flags) {
  if (!is_fatal_signal(number) || handler == SIG_ERR) return next(number, handler);
  ensure_started();
  Action action{};
  // Only glibc knows what siginterrupt has asked for.
  if (is_installed_unchanged(number, handler)) {
    exchange_fatal_action(number, nullptr, &action);
    return next(number, handler) != SIG_ERR ? action.sa_handler : SIG_ERR;
  }
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  if ((flags & SA_NODEFER) == 0) sigaddset(&action.sa_mask, number);
  return exchange_fatal_action(number, &action, &action) == 0 ? action.sa_handler : SIG_ERR;
}

}  // namespace

WHOFREED_HOOK int sigaction(int number, const Action* action, Action* previous) noexcept {
  Action open_to_faults;
  if (has_guard_rules && action != nullptr) {
    open_to_faults = *action;
    sigdelset(&open_to_faults.sa_mask, SIGSEGV);
    action = &open_to_faults;
  }
  if (!is_fatal_signal(number)) return next_sigaction(number, action, previous);
  ensure_started();
  return exchange_fatal_action(number, action, previous);
}

WHOFREED_HOOK sighandler_t signal(int number, sighandler_t handler) noexcept {
  return set_handler(next_signal, number, handler, SA_RESTART);
}

// What `signal` means in strict ISO C.
WHOFREED_HOOK sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {  // NOLINT: glibc's name
  return set_handler(next_sysv_signal, number, handler, SA_RESETHAND | SA_NODEFER);
}

WHOFREED_HOOK sighandler_t sysv_signal(int number, sighandler_t handler) noexcept
    __attribute__((alias("__sysv_signal")));
WHOFREED_HOOK sighandler_t bsd_signal(int number, sighandler_t handler) noexcept
    __attribute__((alias("signal")));

WHOFREED_HOOK int sigprocmask(int how, const sigset_t* set, sigset_t* previous) noexcept {
  return set_mask(next_sigprocmask, how, set, previous);
}

WHOFREED_HOOK int pthread_sigmask(int how, const sigset_t* set, sigset_t* previous) noexcept {
  return set_mask(next_pthread_sigmask, how, set, previous);
}

WHOFREED_HOOK int sigaltstack(const stack_t* stack, stack_t* previous) noexcept {
  const int result = next_sigaltstack(stack, previous);
  if (result == 0 && stack != nullptr) programs_signal_stack = stack->ss_sp;
  if (result == 0 && previous != nullptr && is_shim_signal_stack(*previous))
    *previous = {.ss_flags = SS_DISABLE};
  return result;
}

}  // namespace whofreed
