#include "shim/process/crash.h"

#include <algorithm>

#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/gpu/kernels.h"
#include "shim/heap/damage.h"
#include "shim/heap/heap.h"
#include "shim/pools/running_calls.h"
#include "shim/process/ending.h"
#include "shim/process/start.h"
#include "shim/record/evidence.h"
#include "shim/stacks/unwinder.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {
namespace {

constexpr uintptr_t kStackProbeReach = uintptr_t{64} << 10;

struct Fault {
  int signal;
  int code;
  uintptr_t address;
  Registers registers;

  static Fault of(const siginfo_t& info, const ucontext_t& context) {
    return {info.si_signo, info.si_code, address_of(info.si_addr), Registers::of(context)};
  }
  [[nodiscard]] uintptr_t pc() const { return registers.values[Registers::kPc]; }
  [[nodiscard]] bool has_address() const {
    return (signal == SIGSEGV || signal == SIGBUS) && code > 0 && code != SI_KERNEL;
  }
};

constinit thread_local Fault handled{};

void describe_access(Fault& fault, trace::Finding& finding) {
  if (!fault.has_address()) return;
  const uintptr_t sp = fault.registers.values[Registers::kSp];
  const bool is_near_sp = fault.address + kPageSize >= sp && fault.address < sp + kStackProbeReach;
  const bool is_stack_spent = !is_readable(sp) || !is_readable(sp - kPageSize);
  finding.address = fault.address;
  finding.detail = is_near_sp && is_stack_spent ? trace::Detail::StackOverflow : trace::Detail::FaultAddress;
  if (fault.address == fault.pc()) fault.registers.undo_call();
}

// True if the crash is inside a call to MPI or a GPU runtime, which is then the culprit.
bool blame_runtime_call(Evidence& crash, const Registers& fault, Registers& registers) {
  const RuntimeCall& call = gpu_call.is_running() ? gpu_call : mpi_call;
  if (!call.is_running()) return false;
  registers = Registers::of(call.caller());
  if (&call == &gpu_call)
    aside([&] { gpu::describe_kernel(gpu::kernel_of(gpu::launched_kernel), crash.finding); });
  crash.finding.call_state = trace::CallState::Running;
  crash.add_culprit(trace::Role::Call, call.function(), {.thread = this_thread.id}, registers);
  crash.add_culprit(trace::Role::Fault, nullptr, {.thread = this_thread.id}, fault);
  return true;
}

}  // namespace

bool is_sent_by_another_process(const siginfo_t& info) {
  return info.si_code <= 0 && info.si_pid != kernel(SYS_getpid);
}

void record_crash(const siginfo_t& info, const ucontext_t& context) {
  if (is_vfork_child()) return;
  ensure_attached();
  if (!is_aborting_on_error() && !is_sent_by_another_process(info)) {
    Fault fault = Fault::of(info, context);
    if (handled.signal != 0 && stack_passes_through(fault.registers, handled.pc(), 1)) fault = handled;
    Evidence evidence(trace::Kind::Crash, heap, 0);
    evidence.finding.signal = fault.signal;
    describe_access(fault, evidence.finding);
    const Function* call = this_thread.workspace != nullptr ? this_thread.workspace->call.load() : nullptr;
    Registers call_site;
    if (!blame_pool_call(evidence, fault.registers, call_site)) {
      if (!blame_runtime_call(evidence, fault.registers, call_site))
        evidence.add_culprit(trace::Role::Call, call, {.thread = this_thread.id}, fault.registers);
      if (const Block block = block_at_or_before(evidence.finding.address); block.is_known())
        evidence.add_block(block);
    }
    evidence.record();
  }
  record_end(trace::End::Signal, info.si_signo);
}

void remember_handled_signal(const siginfo_t& info, const ucontext_t& context) {
  // A handler that aborts has not changed what went wrong.
  if (info.si_code > 0) handled = Fault::of(info, context);
}

bool is_raised_by_abort(const ucontext_t& context) {
  const Definition abort = next_definition("abort");
  return stack_passes_through(Registers::of(context), abort.address, abort.size);
}

}  // namespace whofreed
