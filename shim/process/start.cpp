#include "shim/process/start.h"

#include <pthread.h>
#include <sys/mman.h>

#include <utility>

#include "common/chosen_programs.h"
#include "shim/base/first_stack.h"
#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/debugger/legend.h"
#include "shim/gpu/activity.h"
#include "shim/gpu/usage.h"
#include "shim/guard/access.h"
#include "shim/guard/pages.h"
#include "shim/guard/rules.h"
#include "shim/heap/backend.h"
#include "shim/history/history.h"
#include "shim/leaks/jemalloc.h"
#include "shim/loader/modules.h"
#include "shim/pools/entry_point.h"
#include "shim/process/fatal_signals.h"
#include "shim/process/module_watch.h"
#include "shim/process/sanitizer.h"
#include "shim/process/settings.h"
#include "shim/ranks/heap_summary.h"
#include "shim/record/announce.h"
#include "shim/record/catalog.h"
#include "shim/record/evidence.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/snapshots/snapshot.h"
#include "shim/stacks/unwinder.h"
#include "shim/threads/this_thread.h"
#include "shim/tracking/handoffs.h"

namespace whofreed {

constinit Options options;
constinit Destination destination;
constinit Lineage lineage;
constinit bool is_idle;

namespace {

constinit bool is_set_up;

void refuse(const Message& problem) {
  if (!problem.empty()) refuse_to_start(problem.view());
}

void read_settings() {
  if (environ == nullptr) {
    // glibc's own constructor has not run yet, and will set it to the same.
    auto* argument_count = pointer_to<long>(first_stack_end());
    environ = reinterpret_cast<char**>(argument_count + *argument_count + 2);
  }
  refuse(read_options(environ, options));
  const ProcessStatus self = process_status(getpid());
  lineage = Lineage::of(self.name.view());
  is_idle = !options.records(lineage.rank()) || (options.ranks_only && self.name.view() == kCommandName);
  const Message problem = prepare_destination(options, destination, is_idle ? Folder::Name : Folder::Make);
  is_idle = is_idle || !is_chosen_process(options.only);
  if (!options.only.empty()) note_gap(trace::kOnlyChosen);
  // A descendant that has lost its access to the folder is no reason to break the program.
  if (!is_first_in_launch()) return;
  refuse(problem);
  if (options.names_folder(lineage.rank())) announce(Path("recording in ", destination.folder.view()).view());
}

void notice_forks() {
  static constinit bool is_wiped = false;
  is_wiped = kernel(SYS_madvise, &fork_page, sizeof fork_page, MADV_WIPEONFORK) == 0;
  pthread_atfork(nullptr, nullptr, [] {
    if (!is_wiped) std::memset(static_cast<void*>(&fork_page), 0, sizeof fork_page);
    fork_page.pid = static_cast<int>(kernel(SYS_getpid));
  });
}

void set_up() {
  remember_stderr();
  refuse_sanitizer();
  read_settings();
  backend.choose(options.use_mimalloc);
  if (!is_idle && !load_unwinder()) note_gap(trace::kNoUnwinder);
  find_loader();
  notice_forks();
  if (is_idle) return;
  fence_off_first_thread();
  write_legend();
  if (options.leaks) leaks::claim_jemallocs_memory();
  Quarantine::set_cap(options.quarantine_bytes);
  load_guard_rules();
  if (has_guard_rules) prepare_guarded_pages();
  prepare_threads();
  watch_fatal_signals();
}

void start_trace(bool forked) {
  // The parent's other threads may have been anywhere inside mimalloc.
  if (forked && has_had_threads()) backend.abandon_mimalloc();
  if (fork_page.pid == 0) fork_page.pid = static_cast<int>(kernel(SYS_getpid));
  if (is_idle) return;
  const Rank rank = forked ? recorded_rank() : lineage.rank();  // while the parent's trace is still mapped
  forget_snapshots();
  open_trace();
  reset_catalog();
  reset_evidence();
  reset_handoffs();
  const Module* library = backend.library() != nullptr ? module_of(*backend.library()) : nullptr;
  write_process_record(backend.kind(), library != nullptr ? library->path : "", forked, rank);
  record_snapshots();
  open_history();
  reset_threads();
  record_guard_rules();
  if (forked) {
    stop_heap_summary();
    gpu::reset_activity();
    gpu::reset_usage();
    reattach_after_fork();
    record_entry_points_again();
  } else {
    if (process_record().rank >= 0) start_heap_summary();
    load_pool_descriptions();
    watch_new_modules();
  }
  if (!flush_trace(Flush::Everything) && forked) note_loss(trace::kChildUnrecorded);
}

}  // namespace

void ensure_started() {
  if (fork_page.started.load(std::memory_order_acquire) || std::exchange(this_thread.is_entering, true))
    return;
  aside([] {
    if (fork_page.started) return;
    const bool forked = std::exchange(is_set_up, true);
    if (!forked) set_up();
    start_trace(forked);
    fork_page.started = true;
    if (!is_idle) resume_snapshots();
  });
  this_thread.is_entering = false;
}

void ensure_attached() {
  ensure_started();
  if (is_idle || this_thread.entry != nullptr) return;
  aside([] { attach_thread(reserve_thread({})); });
  unblock_guard_faults();
}

void refuse_to_start(std::string_view problem, int status) {
  announce(problem);
  kernel(SYS_exit_group, status);
}

bool is_vfork_child() { return fork_page.pid != 0 && fork_page.pid != kernel(SYS_getpid); }

bool is_first_in_launch() { return options.launch.empty(); }

}  // namespace whofreed
