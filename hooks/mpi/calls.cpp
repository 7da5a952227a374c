// The handlers of MPI's thunk.
#include <unwind.h>

#include "hooks/mpi/completions.h"
#include "hooks/mpi/moves.h"
#include "shim/leaks/mpi_handles.h"
#include "shim/mpi/job.h"
#include "shim/mpi/memory.h"
#include "shim/process/ending.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {
namespace mpi {
namespace {

using trace::MpiState;

// False if the call must not be made.
[[gnu::noinline]] bool before_rare_call(Interception& frame, State& state) {
  const auto& hook = frame.hook<Hook>();
  switch (hook.signature.action) {
    case Action::AllocMem:
      state.size = frame.argument(0);
      state.place = frame.argument(2);
      break;
    case Action::FreeMem:
      return release_memory(hook.function, frame.caller(), frame.argument(0));
    case Action::Init:
      record_state(MpiState::Starting);
      break;
    case Action::Finalize:
      record_state(MpiState::Finalizing);
      break;
    case Action::HandleError:
      expect_fatal_error();
      break;
    case Action::Abort:
      take_back_fatal_error();
      record_end(trace::End::MpiAbort, static_cast<int>(frame.argument(1)));
      break;
    case Action::MakeHandle:
      state.place = frame.argument(hook.signature.new_handle);
      break;
    case Action::FreeHandle:
      if (frame.argument(0) != 0) leaks::note_freed_handle(hook.library->handle_in(frame.argument(0), 0));
      break;
    case Action::NumberHandle:
      state.handle = hook.library->handle_from(frame.argument(0));
      break;
    default:
      break;
  }
  return true;
}

[[gnu::noinline]] void after_rare_call(Interception& frame, const State& state, bool succeeded) {
  const auto& hook = frame.hook<Hook>();
  Library& library = *hook.library;
  // These two return no status.
  if (hook.signature.action == Action::HandleError) return take_back_fatal_error();
  if (hook.signature.action == Action::NumberHandle)
    return leaks::note_fortran_handle(state.handle, static_cast<uint32_t>(frame.result));
  if (!succeeded) return;
  switch (hook.signature.action) {
    case Action::AllocMem:
      return enter_memory(hook.function, frame.caller(), load(state.place), state.size);
    case Action::MakeHandle:
      return leaks::note_new_handle(hook.function, frame.caller(), library.handle_in(state.place, 0));
    case Action::InitSession:
      enforce_claims(true);
      return library.open();
    case Action::Init:
      library.open();
      if (library.is_open()) record_rank(library.rank_in(library.world()), library.size_of(library.world()));
      return record_state(MpiState::Started);
    case Action::Finalize:
      library.close();
      return record_state(MpiState::Finalized);
    default:
      break;
  }
}

// When an error handler jumps or throws out of a call, it is not known which requests that has ended.
void give_up_call() {
  mpi_call.leave();
  enforce_claims(false);
  take_back_fatal_error();
}

}  // namespace
}  // namespace mpi

[[gnu::flatten]] ptrdiff_t whofreed_before_mpi_call(Interception& frame) {
  const auto& hook = frame.hook<mpi::Hook>();
  const mpi::Action action = hook.signature.action;
  frame.original = hook.patch.original();
  const bool is_outermost = !mpi_call.encloses(frame.caller());
  if (is_outermost && mpi_call.function() != nullptr) [[unlikely]] {
    mpi::give_up_call();
  }
  // What the library moves for itself may be completed where no hook sees it.
  if (!is_outermost && action == mpi::Action::Move) return kJumpToOriginal;
  if (is_outermost) mpi_call.enter(hook.function, frame.caller());
  auto& state = frame.make_state<mpi::State>();
  state.is_outermost = is_outermost;
  state.transfers = nullptr;
  state.glance.block = 0;
  state.handles = nullptr;
  if (action == mpi::Action::Move) {
    if (hook.library->is_open()) mpi::before_move(frame, state);
  } else if (mpi::is_about_requests(action)) {
    if (mpi::has_requests()) mpi::before_request_call(frame, state);
  } else if (!mpi::before_rare_call(frame, state)) {
    if (is_outermost) mpi_call.leave();
    frame.result = 0;
    return kSkipCall;
  }
  return Interception::stack_bytes_of(hook.signature.argument_count);
}

void whofreed_after_mpi_call(Interception& frame) {
  auto& state = frame.state_as<mpi::State>();
  const bool succeeded = static_cast<int>(frame.result) == 0;
  if (state.transfers != nullptr || state.glance.block != 0) {
    mpi::after_move(frame, state, succeeded);
  } else if (state.handles != nullptr) {
    mpi::after_completion(frame, state, succeeded);
  } else if (mpi::is_rare(frame.hook<mpi::Hook>().signature.action)) {
    mpi::after_rare_call(frame, state, succeeded);
  }
  if (state.is_outermost) mpi_call.leave();
}

int whofreed_mpi_unwind(int /*version*/, int actions, uint64_t /*exception_class*/,
                        const void* /*exception*/) {
  if ((actions & _UA_CLEANUP_PHASE) != 0) mpi::give_up_call();
  return _URC_CONTINUE_UNWIND;
}

}  // namespace whofreed
