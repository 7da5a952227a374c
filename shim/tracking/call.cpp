#include "shim/tracking/call.h"

#include <utility>

#include "shim/process/start.h"

namespace whofreed {

Workspace* Call::enter_slow() {
  if (this_thread.is_entering || (this_thread.workspace != nullptr && this_thread.workspace->call != nullptr))
    return nullptr;
  ensure_started();
  if (this_thread.entry == nullptr) attach_thread(reserve_thread({}));
  if (this_thread.has_ended) {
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
