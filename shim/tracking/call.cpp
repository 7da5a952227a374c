#include "shim/tracking/call.h"

#include <utility>

#include "shim/heap/backend.h"
#include "shim/history/history.h"
#include "shim/process/start.h"

namespace whofreed {

namespace {

// A signal handler may jump out of a call, which then never ends. A later one that is no deeper shows it.
bool is_abandoned(const Workspace& workspace, Caller later) {
  return later.sp >= workspace.caller_sp && (current_signal_stack().ss_flags & SS_ONSTACK) == 0;
}

// Whatever that call was in the middle of is not to be trusted.
void recover(Workspace& workspace) {
  backend.abandon_mimalloc();
  if (holds_lock()) unlock();
  recover_history();
  workspace.walker.forget();
  workspace.quarantine.forget();
  workspace.is_waiting_for_scan = false;
  workspace.call = nullptr;
}

}  // namespace

SiteId Call::capture_nested() const {
  return can_report() ? capture_with_libunwind(function_, caller_, options.depth) : 0;
}

Workspace* Call::enter_slow(Caller caller) {
  if (this_thread.is_entering || is_idle) return nullptr;
  if (Workspace* own = this_thread.workspace; own != nullptr && own->call != nullptr) {
    if (!is_abandoned(*own, caller)) return nullptr;
    recover(*own);
  }
  ensure_attached();
  if (is_idle) return nullptr;
  if (this_thread.has_ended && this_thread.workspace == nullptr) {
    this_thread.is_entering = true;
    this_thread.workspace = take_workspace();
    this_thread.is_entering = false;
  }
  return this_thread.workspace;
}

void Call::leave_slow() {
  this_thread.is_entering = true;
  return_workspace(*std::exchange(this_thread.workspace, nullptr));
  this_thread.is_entering = false;
}

}  // namespace whofreed
