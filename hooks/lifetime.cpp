// The start and the end of a program, and the points where it gives up its access to the trace.
#include <unistd.h>

#include <cstdlib>

#include "hooks/export.h"
#include "shim/base/lock.h"
#include "shim/history/history.h"
#include "shim/leaks/leaks.h"
#include "shim/loader/symbols.h"
#include "shim/process/descendants.h"
#include "shim/process/ending.h"
#include "shim/process/start.h"
#include "shim/record/trace_file.h"
#include "shim/snapshots/snapshot.h"

namespace whofreed {
namespace {

constinit Next<void(int)> next_exit("_exit");
constinit Next<void(int)> next_quick_exit("quick_exit");
constinit Next<int(uid_t)> next_setuid("setuid");
constinit Next<int(uid_t)> next_seteuid("seteuid");
constinit Next<int(uid_t, uid_t)> next_setreuid("setreuid");
constinit Next<int(uid_t, uid_t, uid_t)> next_setresuid("setresuid");
constinit Next<int(const char*)> next_chroot("chroot");

void record_exit(int status) {
  mark_exit_point();
  record_end(trace::End::Exit, status & 0xff);
}

[[gnu::constructor]] void on_load() {
  ensure_attached();
  prepare_for_descendants();
  // Handlers run in reverse order, and the one that runs all destructors is added after this.
  on_exit([](int status, void*) { record_exit(status); }, nullptr);
}

template <typename Function, typename... Arguments>
int before_losing_access(Function& next, Arguments... arguments) {
  ensure_started();
  if (is_vfork_child()) return next(arguments...);
  aside([] {
    reserve_trace();
    hold_history();
  });
  // The program can write to the checker's memory, so the checker must not keep what the program gives up.
  suspend_snapshots();
  const int result = next(arguments...);
  resume_snapshots();
  return result;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
WHOFREED_HOOK void _exit(int status) {
  record_exit(status);
  next_exit(status);
  __builtin_unreachable();
}

WHOFREED_HOOK void _Exit(int status) noexcept { _exit(status); }

// A shared AddressSanitizer calls this before it ends the process with advice that would not help.
WHOFREED_HOOK const char* __asan_default_options() {
  ensure_started();
  return "";
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

WHOFREED_HOOK void quick_exit(int status) noexcept {
  record_exit(status);
  next_quick_exit(status);
  __builtin_unreachable();
}

WHOFREED_HOOK int setuid(uid_t user) noexcept { return before_losing_access(next_setuid, user); }
WHOFREED_HOOK int seteuid(uid_t user) noexcept { return before_losing_access(next_seteuid, user); }
WHOFREED_HOOK int chroot(const char* path) noexcept { return before_losing_access(next_chroot, path); }

WHOFREED_HOOK int setreuid(uid_t real, uid_t effective) noexcept {
  return before_losing_access(next_setreuid, real, effective);
}

WHOFREED_HOOK int setresuid(uid_t real, uid_t effective, uid_t saved) noexcept {
  return before_losing_access(next_setresuid, real, effective, saved);
}

}  // namespace whofreed
