#include "shim/process/fatal_signals.h"

#include <algorithm>
#include <array>

#include "common/crash_signals.h"
#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/guard/access.h"
#include "shim/leaks/realloc_gate.h"
#include "shim/loader/modules.h"
#include "shim/loader/symbols.h"
#include "shim/process/crash.h"
#include "shim/process/ending.h"
#include "shim/process/settings.h"
#include "shim/process/start.h"
#include "shim/record/truncation.h"

namespace whofreed {
namespace {

using Action = struct sigaction;

// What a user, a launcher, a scheduler or a closed pipe sends. The shim handles these only in place of their
// default action.
constexpr std::array kTerminationSignals{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGXCPU,
                                         SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2};

constinit Next<int(int, const Action*, Action*)> next_sigaction("sigaction");
constinit std::array<Action, SIGXCPU + 1> program_actions{};

void on_fatal_signal(int number, siginfo_t* info, void* context);

bool is_among(int number, std::span<const int> signals) {
  return std::find(signals.begin(), signals.end(), number) != signals.end();
}

// The kernel spares a namespace's first process the default action.
bool is_init() { return kernel(SYS_getpid) == 1; }

bool is_shims(const Action& action) { return action.sa_sigaction == on_fatal_signal; }

int install(int number, const Action& action) {
  // A program may hand back the shim's handler, having read it by some way that is not hooked.
  const Action wanted = is_shims(action) ? program_actions[number] : action;
  Action real = wanted;
  if (is_installed_unchanged(number, wanted.sa_handler)) return next_sigaction(number, &real, nullptr);
  if (wanted.sa_handler == SIG_DFL) {
    sigfillset(&real.sa_mask);
    sigdelset(&real.sa_mask, SIGBUS);  // the trace may have been truncated
    real.sa_flags = SA_ONSTACK | SA_RESTART;
  }
  // Stack overflows are common in Fortran, and its handler only prints a backtrace, so any stack will do for
  // it.
  if (const Module* module = module_at(reinterpret_cast<uintptr_t>(wanted.sa_handler));
      module != nullptr && module->path.find("/libgfortran") != std::string_view::npos)
    real.sa_flags |= SA_ONSTACK;
  if (wanted.sa_handler != SIG_IGN) {
    real.sa_sigaction = on_fatal_signal;
    // The kernel's own reset would remove the shim too.
    real.sa_flags = (real.sa_flags | SA_SIGINFO) & static_cast<int>(~SA_RESETHAND);
  }
  program_actions[number] = wanted;
  return next_sigaction(number, &real, nullptr);
}

// The signal comes again when the handler returns, with the same cause and in the same place, so the exit
// status and the core file are as without the shim.
void die(int number, siginfo_t* info) {
  const Action by_default{};
  next_sigaction(number, &by_default, nullptr);
  kernel(SYS_rt_tgsigqueueinfo, kernel(SYS_getpid), kernel(SYS_gettid), number, info);
}

void on_fatal_signal(int number, siginfo_t* info, void* context) {
  const auto& interrupted = *static_cast<const ucontext_t*>(context);
  if (is_among(number, kTerminationSignals)) {
    if (is_init() || leaks::ReallocPass::put_off_until_end(*info)) return;
    record_termination(number, is_sent_by_another_process(*info) ? info->si_pid : 0, interrupted);
    return die(number, info);
  }
  if (handle_guarded_access(*info, interrupted) || survive_truncation(*info)) return;
  const Action action = program_actions[number];
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    record_crash(*info, interrupted);
    return die(number, info);
  }
  if ((action.sa_flags & SA_RESETHAND) != 0) {
    Action reset = action;
    reset.sa_handler = SIG_DFL;
    exchange_fatal_action(number, &reset, nullptr);
  }
  remember_handled_signal(*info, interrupted);
  // A handler that takes only the number ignores the rest. This jump leaves no frame in the program's
  // backtraces.
  if (number != SIGABRT) return action.sa_sigaction(number, info, context);
  action.sa_sigaction(number, info, context);
  // When a handler returns, abort removes it behind the shim's back and raises the signal again.
  if (is_raised_by_abort(interrupted)) record_crash(*info, interrupted);
}

}  // namespace

void watch_fatal_signals() {
  for (int number = 1; number < std::ssize(program_actions); ++number) {
    if (!is_fatal_signal(number)) continue;
    Action current{};
    next_sigaction(number, nullptr, &current);
    install(number, current);
  }
}

bool is_fatal_signal(int number) {
  return is_among(number, kCrashSignals) || is_among(number, kTerminationSignals);
}

bool is_installed_unchanged(int number, void (*handler)(int)) {
  Action action{};
  action.sa_handler = handler;
  return is_among(number, kTerminationSignals) && (handler != SIG_DFL || is_init()) && !is_shims(action);
}

int exchange_fatal_action(int number, const Action* action, Action* previous) {
  const bool is_unwatched = is_idle || is_vfork_child();
  const Action wanted = action != nullptr ? *action : Action{};
  Action before{};
  int result = 0;
  aside([&] {
    next_sigaction(number, nullptr, &before);
    if (is_shims(before)) before = program_actions[number];
    if (action != nullptr)
      result = is_unwatched ? next_sigaction(number, &wanted, nullptr) : install(number, wanted);
  });
  if (previous != nullptr) *previous = before;
  return result;
}

}  // namespace whofreed
