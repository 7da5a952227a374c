#include "shim/snapshots/snapshot.h"

#include <linux/futex.h>
#include <linux/kcmp.h>

#include <utility>

#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/checker/checker.h"
#include "shim/heap/sweep.h"
#include "shim/history/history.h"
#include "shim/leaks/leaks.h"
#include "shim/process/settings.h"
#include "shim/record/evidence.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/snapshots/census.h"
#include "shim/threads/thread_table.h"
#include "shim/tracking/handoffs.h"

namespace whofreed {
namespace {

constinit trace::Snapshots unrecorded_snapshots;
constinit std::atomic<uint32_t> suspensions{1};
constinit uint64_t next_due;
constinit uint64_t started_at;
constinit uint32_t request_in_hand;

uint32_t requests_so_far() { return std::atomic_ref(snapshots->requested).load(); }
bool is_answered() { return std::atomic_ref(snapshots->answered).load() == requests_so_far(); }

void check_and_record() {
  trace::Snapshots& record = *snapshots;
  check_blocks_of_running_program();
  take_census(record.taken == 0);
  aside([&] {
    refresh_thread_names();
    update_owner_frees();
    flush_history();
    if (record.taken++ == 0) record.first_at = record.latest_at = started_at;
    record.previous_at = std::exchange(record.latest_at, started_at);
    record.latest_time = wall_clock() - started_at;
    flush_trace(Flush::Everything);
    std::atomic_ref(record.answered).store(request_in_hand);
    flush_trace(Flush::NewRecords);
  });
  abort_if_asked();
}

void take_snapshot() {
  request_in_hand = requests_so_far();
  started_at = wall_clock();
  std::atomic_ref(snapshots->noticed).store(request_in_hand);
  if (options.leaks)
    run_with_own_descriptors(Descriptors::All, [] { search_for_leaks(trace::Moment::Snapshot); });
  run_with_own_descriptors(Descriptors::Standard, check_and_record);
  // Also if that could not run.
  std::atomic_ref(snapshots->answered).store(request_in_hand);
}

void take_requested_snapshots() {
  while (suspensions == 0 && !is_answered()) take_snapshot();
}

// By a system call of its own, the program may have become another without the shim's knowing.
bool is_program_replaced() {
  return kernel(SYS_kcmp, kernel(SYS_getpid), fork_page.pid.load(), KCMP_VM, 0, 0) > 0;
}

// The interval runs from the end of a snapshot, so that a short one cannot keep the program from its work.
void take_snapshots_regularly() {
  while (suspensions == 0 && !is_program_replaced()) {
    if (const uint64_t now = steady_nanoseconds(); now < next_due && is_answered()) {
      const uint64_t wait = std::min(next_due - now, kSecond);
      const timespec time{static_cast<time_t>(wait / kSecond), static_cast<long>(wait % kSecond)};
      kernel(SYS_futex, &snapshots->requested, FUTEX_WAIT, snapshots->answered, &time);
      continue;
    }
    take_snapshot();
    next_due = steady_nanoseconds() + options.check_interval;
  }
}

void wake_checker() { kernel(SYS_futex, &snapshots->requested, FUTEX_WAKE, 1); }

// False if it should be tried again.
bool start_snapshots() {
  const bool is_regular = options.check_interval != 0;
  const CheckerStart start = start_checker(is_regular ? take_snapshots_regularly : take_requested_snapshots);
  if (start == CheckerStart::Failed) {
    note_gap(trace::kNoChecker);
    std::atomic_ref(snapshots->answered).store(requests_so_far());
  }
  if (start == CheckerStart::Busy && is_regular) wake_checker();
  return start != CheckerStart::Busy || is_regular;
}

}  // namespace

constinit trace::Snapshots* snapshots = &unrecorded_snapshots;

void answer_snapshot_request() {
  const uint32_t request = requests_so_far();
  if (suspensions != 0 || fork_page.pid != kernel(SYS_getpid)) return;
  if (is_answered() || start_snapshots()) std::atomic_ref(snapshots->noticed).store(request);
}

uint32_t request_snapshot() {
  if (is_answered()) std::atomic_ref(snapshots->requested).fetch_add(1);
  answer_snapshot_request();
  return requests_so_far();
}

void forget_snapshots() {
  snapshots = &(unrecorded_snapshots = {});
  next_due = steady_nanoseconds() + options.check_interval;
  suspensions = 1;
  reset_census();
}

void record_snapshots() {
  if (const trace::Ref ref = append(trace::Snapshots{})) snapshots = &record_at<trace::Snapshots>(ref);
}

void suspend_snapshots() {
  ++suspensions;
  // A signal has come in the middle of the shim's own work, and the checker may be waiting for that.
  if (holds_lock()) return;
  for (unsigned attempt = 0; options.check_interval != 0 && fork_page.has_checker != 0; ++attempt) {
    wake_checker();
    back_off(attempt);
  }
  wait_for_checker();
}

void resume_snapshots() {
  if (--suspensions == 0 && (options.check_interval != 0 || !is_answered())) start_snapshots();
}

}  // namespace whofreed
