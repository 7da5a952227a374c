// The handlers of the GPU runtimes' thunk.
#include <unwind.h>

#include <cstring>

#include "hooks/gpu/allocations.h"
#include "hooks/gpu/contexts.h"
#include "hooks/gpu/copies.h"
#include "hooks/gpu/search.h"
#include "shim/gpu/blocks.h"
#include "shim/gpu/failures.h"
#include "shim/gpu/statuses.h"
#include "shim/process/start.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {
namespace gpu {
namespace {

// More than any watched function has, structures included.
constexpr uintptr_t kMostStackArguments = 112;

// Of the outermost call.
constinit thread_local Action outer_action;

Kernel kernel_in(const Hook& hook, const Arguments& arguments) {
  const Signature& signature = hook.signature;
  Kernel kernel = kernel_of(arguments.at(signature.kernel));
  if (signature.image >= 0) kernel.code = code_in(arguments.at(signature.image));
  if (signature.name >= 0) kernel.name = pointer_to<char>(arguments.at(signature.name));
  return kernel;
}

// A name that is registered is part of its module. One that is looked up may be gone after the call.
void remember_name(const Hook& hook, const Arguments& arguments, uintptr_t result) {
  Kernel kernel = kernel_in(hook, arguments);
  if (hook.meaning.action == Action::Register)
    return remember_kernel(arguments.at(hook.signature.pointer, result), kernel);
  const uintptr_t handle = arguments.behind(hook.signature.out);
  if (hook.signature.name >= 0 && kernel.name != nullptr) {
    const char* known = kernel_of(handle).name;
    kernel.name = is_readable(address_of(known)) && strcmp(known, kernel.name) == 0
                      ? known
                      : keep_text(kernel.name).data();
  }
  remember_kernel(handle, kernel);
}

[[gnu::noinline]] void handle_failure(const Hook& hook, const State& state, Caller caller, int status) {
  Library& library = *hook.library;
  const char* status_name = library.name_of(status);
  if (state.timed != nullptr) note_failure(hook.tally, *state.timed, status_name);
  if (state.is_finding) return;
  const bool is_about_kernel = hook.meaning.action == Action::Launch || is_among(status, kNoDeviceCode);
  const auto device =
      static_cast<uint8_t>(state.arguments.at(hook.signature.device, current_place(library.vendor()).device));
  const bool allocates = hook.meaning.action == Action::Allocate;
  const Failure failure{
      .status = status,
      .status_name = status_name,
      .is_probe = hook.meaning.is_probe,
      .is_about_kernel = is_about_kernel,
      .device = device,
      .allocator = &library.vendor().allocator(hook.meaning.memory),
      .wanted_bytes = allocates ? allocated_bytes(hook.signature, state.arguments, false) : 0,
      .kernel = kernel_in(hook, state.arguments),
      .architecture = is_about_kernel ? library.architecture_of(device) : ""};
  report_failure(Call(hook.tally.function, caller), failure);
}

// A runtime's own calls matter only if they do what the outermost one does not.
bool matters_inside(Action action) {
  return always_matters(action) || (changes_blocks(action) && action != outer_action);
}

void before_outermost_call(const Hook& hook, State& state, Caller caller, ModuleId module) {
  const Action action = outer_action = hook.meaning.action;
  launched_kernel = action == Action::Launch ? state.arguments.at(hook.signature.kernel) : 0;
  if (action == Action::Copy) {
    state.is_finding = check_copy(hook, state.arguments, caller, module);
  } else if (action == Action::Release && state.arguments.at(hook.signature.pointer) != 0) {
    state.is_releasing = true;
    std::construct_at(&state.release)
        ->begin(Call(hook.tally.function, caller), hook.library->vendor(), hook.meaning.release,
                state.arguments.at(hook.signature.pointer));
  } else if (is_about_contexts(action)) {
    before_context_call(hook, state.arguments, caller);
  }
  if (is_programs_work(action)) state.timed = begin_timing(hook.tally, caller, module);
}

[[gnu::noinline]] ptrdiff_t before_call(Interception& frame, const Hook& hook, bool is_outermost) {
  if (!fork_page.started.load(std::memory_order_relaxed)) [[unlikely]] {
    ensure_started();
  }
  const Caller caller = frame.caller();
  const FrameRule rule = rule_at(frame.return_address);
  auto& state = frame.make_state<State>();
  state.arguments.keep(frame);
  state.timed = nullptr;
  state.is_outermost = is_outermost;
  state.is_finding = state.is_releasing = false;
  if (is_outermost) {
    gpu_call.enter(hook.tally.function, caller);
    before_outermost_call(hook, state, caller, rule.module);
  } else if (hook.meaning.action == Action::Release) {
    Release::quietly(Call(hook.tally.function, caller), hook.library->vendor(), hook.meaning.release,
                     state.arguments.at(hook.signature.pointer));
    return kJumpToOriginal;
  }
  return frame.callers_frame_bytes(kMostStackArguments, rule);
}

[[gnu::noinline]] void finish_release(const Hook& hook, State& state, Caller caller, int status) {
  Call call(hook.tally.function, caller);
  state.is_finding = state.release.end(call, status);
  if (status == 0 && hook.meaning.memory == Memory::Mapped)
    end_mappings(call, hook.library->vendor(), state.arguments.at(hook.signature.pointer),
                 state.arguments.at(hook.signature.size));
}

[[gnu::noinline]] void take_results(const Hook& hook, const State& state, Caller caller, uintptr_t result) {
  const Action action = hook.meaning.action;
  const Arguments& arguments = state.arguments;
  const bool succeeded = static_cast<int>(result) == 0;
  if (is_about_contexts(action)) return after_context_call(hook, arguments, caller, succeeded);
  if (action == Action::Register || (action == Action::Name && succeeded))
    return remember_name(hook, arguments, result);
  if (!succeeded) return;
  if (action == Action::Allocate) return enter_allocation(hook, state, caller);
  if (action == Action::Reveal)
    return forget_freed_blocks(hook.library->vendor(), arguments.behind(hook.signature.out), 0);
  if (action == Action::LookUp && arguments.at(hook.signature.name) != 0) {
    hook_looked_up(*hook.library, pointer_to<char>(arguments.at(hook.signature.name)),
                   static_cast<int>(arguments.at(hook.signature.version)),
                   arguments.behind(hook.signature.out));
  }
}

}  // namespace
}  // namespace gpu

ptrdiff_t whofreed_before_gpu_call(Interception& frame) {
  const auto& hook = frame.hook<gpu::Hook>();
  frame.original = hook.patch.original();
  const bool is_outermost = !gpu_call.encloses(frame.caller());
  if ((!is_outermost && !gpu::matters_inside(hook.meaning.action)) ||
      hook.is_ambiguous.load(std::memory_order_relaxed))
    return kJumpToOriginal;
  return gpu::before_call(frame, hook, is_outermost);
}

void whofreed_after_gpu_call(Interception& frame) {
  const auto& hook = frame.hook<gpu::Hook>();
  auto& state = frame.state_as<gpu::State>();
  const Caller caller = frame.caller();
  const int status = static_cast<int>(frame.result);
  if (state.timed != nullptr) gpu::end_timing(hook.tally, caller, *state.timed, status);
  if (state.is_releasing) {
    gpu::finish_release(hook, state, caller, status);
  } else if (gpu::has_results(hook.meaning.action)) {
    gpu::take_results(hook, state, caller, frame.result);
  }
  if (!state.is_outermost) return;
  if (gpu::is_failure(status) && gpu::is_programs_work(hook.meaning.action)) [[unlikely]] {
    gpu::handle_failure(hook, state, caller, status);
  }
  gpu_call.leave();
}

int whofreed_gpu_unwind(int /*version*/, int actions, uint64_t /*exception_class*/,
                        const void* /*exception*/) {
  if ((actions & _UA_CLEANUP_PHASE) != 0) gpu_call.leave();
  return _URC_CONTINUE_UNWIND;
}

}  // namespace whofreed
