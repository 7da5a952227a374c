#include "shim/process/ending.h"

#include "shim/base/lock.h"
#include "shim/heap/damage.h"
#include "shim/process/settings.h"
#include "shim/process/start.h"
#include "shim/record/catalog.h"
#include "shim/record/evidence.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/tracking/handoffs.h"

namespace whofreed {
namespace {

trace::Moment moment_of(trace::End end) {
  if (end == trace::End::Signal) return trace::Moment::Crash;
  return end == trace::End::Exec ? trace::Moment::Exec : trace::Moment::Exit;
}

// A child that was forked only to exec gets no file of its own.
bool has_own_trace() { return fork_page.started && !is_idle && !is_vfork_child(); }

}  // namespace

void record_end(trace::End end, int value, std::string_view exec_target) {
  if (end != trace::End::Exec && !is_vfork_child()) ensure_started();
  if (!has_own_trace()) return;
  // Set first, in case the process does not live through the check.
  process_record().end = end;
  process_record().end_value = value;
  check_all_blocks(moment_of(end));
  if (end != trace::End::Signal) abort_if_asked();
  aside([&] {
    process_record().exec_target = write_text(exec_target);
    process_record().checked = 1;
    if (sites.ran_out()) note_gap(trace::kStacksFull);
    refresh_thread_names();
    settle_handoffs();
    flush_trace(Flush::Everything);
  });
}

void take_back_end() {
  if (!has_own_trace()) return;
  aside([] {
    process_record().end = trace::End::None;
    process_record().checked = 0;
    flush_trace(Flush::NewRecords);
  });
}

}  // namespace whofreed
