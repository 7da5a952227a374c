#include "hooks/mpi/completions.h"

#include <algorithm>

namespace whofreed::mpi {
namespace {

const int* output(Interception& frame, Position position) {
  return position >= 0 ? pointer_to<int>(frame.argument(position)) : nullptr;
}

// Room for the copies of a call's handles, after `status_bytes` for its statuses. Null if there is none.
std::byte* room_for(State& state, size_t count, size_t status_bytes) {
  if (count == 1 && status_bytes == 0) return reinterpret_cast<std::byte*>(&state.handle);
  Workspace* workspace = this_thread.workspace;
  return workspace != nullptr ? workspace->scratch.take(status_bytes + count * sizeof(Handle)) : nullptr;
}

// False if there is no room. Where a receive may be too large for its block, the call is given statuses.
bool keep_handles(Interception& frame, State& state, uintptr_t handles, size_t count) {
  const auto& hook = frame.hook<Hook>();
  const bool needs_statuses = has_oversized_receives();
  const size_t status_bytes = needs_statuses ? count * kLargestStatus : 0;
  std::byte* room = state.is_outermost ? room_for(state, count, status_bytes) : nullptr;
  if (room == nullptr) return false;
  auto* copies = reinterpret_cast<Handle*>(room + status_bytes);
  for (size_t index = 0; index < count; ++index) copies[index] = hook.library->handle_in(handles, index);
  state.handles = copies;
  state.handle_count = static_cast<int>(count);
  uintptr_t& statuses = frame.argument(hook.signature.status);
  if (needs_statuses && statuses == hook.library->abi().status_ignore) statuses = address_of(room);
  state.statuses = needs_statuses ? statuses : 0;
  state.flag = output(frame, hook.signature.flag);
  state.index = output(frame, hook.signature.index);
  state.completed_count = output(frame, hook.signature.completed_count);
  state.indices = output(frame, hook.signature.indices);
  return true;
}

}  // namespace

[[gnu::noinline]] void before_request_call(Interception& frame, State& state) {
  const auto& hook = frame.hook<Hook>();
  const Signature& signature = hook.signature;
  const uintptr_t handles = signature.request >= 0 ? address_of(&frame.argument(signature.request))
                                                   : frame.argument(signature.requests);
  const int count =
      signature.request_count >= 0 ? static_cast<int>(frame.argument(signature.request_count)) : 1;
  if (handles == 0 || count <= 0 ||
      (signature.action == Action::Complete && keep_handles(frame, state, handles, count)))
    return;
  for (int index = 0; index < count; ++index) {
    const Handle handle = hook.library->handle_in(handles, index);
    if (signature.action == Action::Start) {
      if (state.is_outermost) start_request(handle, hook.function, frame.caller());
    } else {
      // A request that is cancelled or freed may be over at any moment, unseen.
      signature.action == Action::FreeRequest ? free_request(handle) : complete_request(handle);
    }
  }
}

[[gnu::noinline]] void after_completion(Interception& frame, const State& state, bool succeeded) {
  const Library& library = *frame.hook<Hook>().library;
  const auto complete = [&](int index, int status) {
    if (index < 0 || index >= state.handle_count) return;
    const Handle handle = state.handles[index];
    if (succeeded && state.statuses != 0 && is_oversized_receive(handle))
      check_request_arrival(handle, library.bytes_in(state.statuses + status * library.abi().status_bytes));
    complete_request(handle);
  };
  if (succeeded && state.flag != nullptr && *state.flag == 0) return;
  if (succeeded && state.index != nullptr) return complete(*state.index, 0);
  const bool has_indices = succeeded && state.indices != nullptr;
  for (int each = 0; each < (has_indices ? *state.completed_count : state.handle_count); ++each)
    complete(has_indices ? state.indices[each] : each, each);
}

}  // namespace whofreed::mpi
