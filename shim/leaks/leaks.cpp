#include "shim/leaks/leaks.h"

#include "shim/checker/checker.h"
#include "shim/heap/backend.h"
#include "shim/leaks/foreign_frees.h"
#include "shim/leaks/jemalloc.h"
#include "shim/leaks/realloc_gate.h"
#include "shim/leaks/roots.h"
#include "shim/leaks/tally.h"
#include "shim/leaks/unfreed.h"
#include "shim/record/process_record.h"

namespace whofreed {
namespace leaks {
namespace {

// The thread that has asked for the search and waits for it, if any.
constinit std::atomic<const StillThread*> asking_thread;

// Whether each live block in the ledger is really live, and the memory between them holds no other.
bool is_ledger_whole() {
  return backend.pads() ? backend.sees_all() : !may_free_unseen(*backend.library()) && !has_claimed_roots();
}

// With the lock, so that no thread stops while it has that.
bool search_with_lock(const StillThread* asker, trace::Moment moment) {
  if (!is_ledger_whole()) return false;
  BlockIndex blocks;
  UnfreedHandles handles;
  {
    const StoppedThreads threads(asker);
    if (!threads.has_all() || ClosedReallocGate::has_thread_inside()) return false;
    const OpenProtectionKeys keys;
    AddressSpace space;
    blocks.fill();
    handles.fill();
    Marker marker(space, blocks, handles);
    if (!space.is_whole() || !blocks.is_whole() || !scan_roots(space, blocks, threads, marker)) return false;
    marker.follow_pointers();
    marker.sort_out_lost_blocks();
    if (!marker.is_whole() || !space.is_whole()) return false;
  }
  record_leaks(blocks, handles, moment);
  return true;
}

void search(const StillThread* asker, trace::Moment moment) {
  if (is_checker() && !survives_ptrace()) return note_gap(trace::kNoLeakScan);
  const ClosedReallocGate gate;
  aside([&] {
    if (!search_with_lock(asker, moment)) return note_gap(trace::kNoLeakScan);
    ++process_record().leak_scans;
  });
}

// Only another process can stop the other threads.
void search_in_checker(const StillThread& asker, trace::Moment moment) {
  static constinit trace::Moment asked_moment{};
  for (const StillThread* none = nullptr; !asking_thread.compare_exchange_strong(none, &asker);
       none = nullptr)
    wait_for_checker();
  asked_moment = moment;
  const uint32_t scans = process_record().leak_scans;
  while (start_checker([] { search(asking_thread, asked_moment); }) == CheckerStart::Busy) wait_for_checker();
  wait_for_checker();
  if (process_record().leak_scans == scans) note_gap(trace::kNoLeakScan);
  asking_thread = nullptr;
}

}  // namespace
}  // namespace leaks

void search_for_leaks(trace::Moment moment) {
  if (is_checker()) return leaks::search(nullptr, moment);
  if (moment == trace::Moment::Exit) report_unfreed_blocks();
  const BlockedSignals blocked;
  leaks::StillThread self{static_cast<int>(kernel(SYS_gettid)), exit_point};
  if (terminated_context != nullptr) {
    self.registers = Registers::of(*terminated_context);
    self.signal_frame = saved_words(*terminated_context);
  }
  leaks::is_only_thread() ? leaks::search(&self, moment) : leaks::search_in_checker(self, moment);
}

}  // namespace whofreed
