#include "shim/process/ending.h"

#include "shim/base/lock.h"
#include "shim/heap/sweep.h"
#include "shim/history/history.h"
#include "shim/leaks/leaks.h"
#include "shim/mpi/job.h"
#include "shim/process/settings.h"
#include "shim/process/start.h"
#include "shim/record/catalog.h"
#include "shim/record/evidence.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/snapshots/snapshot.h"
#include "shim/tracking/handoffs.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {
namespace {

constinit std::atomic<int> terminated_pid;

// A child that was forked only to exec gets no file of its own.
bool has_own_trace() { return fork_page.started && !is_idle && !is_vfork_child(); }

trace::Moment moment_of(trace::End end) {
  if (end == trace::End::Signal) return trace::Moment::Crash;
  return end == trace::End::Exec ? trace::Moment::Exec : trace::Moment::Exit;
}

void finish_trace(trace::End end, int value, trace::Moment moment, std::string_view exec_target) {
  // First, in case the process does not live through the check. MPI_Abort goes on to exit, or is killed.
  aside([&] {
    restore_lost_evidence();
    if (trace::Process& process = process_record(); process.end != trace::End::MpiAbort) {
      process.end = end;
      process.end_value = value;
      process.ended_at = wall_clock();
    }
    mpi::record_last_call();
    flush_history();
    if (process_record().rank >= 0) flush_trace(Flush::NewRecords);
  });
  suspend_snapshots();
  check_all_blocks(moment);
  if (options.leaks && (end == trace::End::Exit || moment == trace::Moment::Signal)) search_for_leaks(moment);
  if (end != trace::End::Signal) abort_if_asked();
  aside([&] {
    process_record().exec_target = write_text(exec_target);
    process_record().checked = 1;
    if (sites.ran_out()) note_gap(trace::kStacksFull);
    refresh_thread_names();
    settle_handoffs();
    restore_lost_evidence();
    flush_history();
    flush_trace(Flush::Everything);
  });
}

// Without the shim, the signal would have ended this thread too by now.
void yield_to_termination() {
  for (unsigned attempt = 0; terminated_pid == fork_page.pid && terminated_context == nullptr; ++attempt)
    back_off(attempt);
}

}  // namespace

void record_end(trace::End end, int value, std::string_view exec_target) {
  if (end != trace::End::Exec && !is_vfork_child()) ensure_started();
  if (!has_own_trace()) return;
  yield_to_termination();
  finish_trace(end, value, moment_of(end), exec_target);
  yield_to_termination();
}

void record_termination(int signal, int sender, const ucontext_t& interrupted) {
  if (!has_own_trace()) return;
  yield_to_termination();
  terminated_context = &interrupted;
  terminated_pid = fork_page.pid.load();
  process_record().end_sender = sender;
  finish_trace(trace::End::Signal, signal, trace::Moment::Signal, {});
}

void take_back_end() {
  if (!has_own_trace()) return;
  aside([] {
    process_record().end = trace::End::None;
    process_record().ended_at = 0;
    process_record().checked = 0;
    flush_trace(Flush::NewRecords);
  });
  resume_snapshots();
}

}  // namespace whofreed
