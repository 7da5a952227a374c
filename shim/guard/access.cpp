#include "shim/guard/access.h"

#include <sys/mman.h>

#include "shim/base/kernel.h"
#include "shim/guard/pages.h"
#include "shim/guard/rules.h"
#include "shim/heap/damage.h"
#include "shim/heap/heap.h"
#include "shim/process/start.h"
#include "shim/record/evidence.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {
namespace {

trace::Kind kind_of_access(const Block& block, bool is_write) {
  if (block.is_live()) return trace::Kind::Overflow;
  return is_write ? trace::Kind::WriteAfterFree : trace::Kind::UseAfterFree;
}

void report_access(const Block& block, uintptr_t address, bool is_write, const Registers& registers) {
  ensure_attached();
  Evidence evidence(kind_of_access(block, is_write), heap, address);
  evidence.finding.moment = trace::Moment::Access;
  evidence.finding.detail = is_write ? trace::Detail::AccessWritten : trace::Detail::AccessRead;
  evidence.add_instruction(this_thread.id, registers);
  evidence.add_block(block);
  evidence.record();
}

}  // namespace

bool handle_guarded_access(const siginfo_t& info, const ucontext_t& context) {
  if (!has_guard_rules || info.si_signo != SIGSEGV || info.si_code != SEGV_ACCERR) return false;
  const uintptr_t address = address_of(info.si_addr);
  const Registers registers = Registers::of(context);
  const GuardedRegion region = guarded_region_at(address);
  if (region.start == 0 || is_instruction_fetch(context)) return false;
  const Block block = heap.ledger.find(region.block);
  const bool is_in_fence = address < region.pages_start() || address >= region.pages_end();
  // The program may protect the pages of its own block.
  if (!block.is_known() || (block.is_live() && !is_in_fence)) return false;

  // After a read they stay closed to writes, which are a finding of their own.
  const bool is_write = is_write_fault(context);
  const uintptr_t from = block.is_live() && address >= region.pages_end() ? region.pages_end() : region.start;
  const uintptr_t to = block.is_live() && address < region.pages_start() ? region.pages_start() : region.end;
  if (kernel(SYS_mprotect, from, to - from, is_write ? PROT_READ | PROT_WRITE : PROT_READ) != 0) return false;

  const Block before = is_write ? heap.ledger.set_flag(block.address, kDamageReported) : block;
  const bool is_reported = (before.flags & kDamageReported) != 0;
  // A read by MPI or a GPU runtime has been reported before their call ran.
  const bool is_runtimes_read = !is_write && (mpi_call.is_running() || gpu_call.is_running());
  if (!is_reported && !is_runtimes_read && !is_vfork_child())
    report_access(block, address, is_write, registers);
  return true;
}

void unblock_guard_faults() {
  constexpr uint64_t kFaults = signal_bit(SIGSEGV);
  if (has_guard_rules) kernel(SYS_rt_sigprocmask, SIG_UNBLOCK, &kFaults, nullptr, sizeof kFaults);
}

}  // namespace whofreed
