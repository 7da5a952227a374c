#include "shim/record/evidence.h"

#include <atomic>
#include <cstdlib>
#include <utility>

#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/base/word_map.h"
#include "shim/checker/checker.h"
#include "shim/debugger/legend.h"
#include "shim/history/history.h"
#include "shim/process/settings.h"
#include "shim/record/announce.h"
#include "shim/record/catalog.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/stacks/unwinder.h"
#include "shim/threads/thread_table.h"

namespace whofreed {
namespace {

constexpr size_t kMaxWholeStack = 16384;
constexpr size_t kFramesIfShortOfRoom = 64;

constinit WordMap finding_by_key;
constinit uint64_t announced;
constinit thread_local bool owes_abort;
constinit thread_local bool aborting_on_error;

// False if there is still no file.
bool restore_recording() {
  const bool has_file = restore_trace();
  if (restore_process_record() && announced != 0) note_loss(trace::kErrorsLost);
  return has_file;
}

// Once for each kind, and once more if one is lost.
void announce_error(trace::Kind kind, bool saved) {
  const uint64_t bit = uint64_t{saved ? 1U : 2U} << 2 * static_cast<int>(kind);
  if ((std::exchange(announced, announced | bit) & bit) != 0) return;
  if (!saved) {
    note_loss(trace::kErrorsLost);
    flush_trace(Flush::NewRecords);
  }
  announce(Path(trace::name(kind), " in process ", process_record().pid,
                saved ? ", recorded in " : ", which could not be recorded in ", trace_folder())
               .view());
}

}  // namespace

void Evidence::add(trace::Role role, const Function* function, Actor actor) {
  events_[event_count_++] = {role, function, actor};
  sites_hash_ = combine(sites_hash_, actor.site);
}

void Evidence::add_culprit(trace::Role role, const Function* function, Actor actor,
                           const Registers& registers) {
  add(role, function, actor);
  events_[event_count_ - 1].registers = &registers;
}

void Evidence::add_instruction(ThreadId thread, const Registers& registers) {
  add_culprit(trace::Role::Call, nullptr, {.thread = thread}, registers);
  sites_hash_ = combine(sites_hash_, registers.values[Registers::kPc]);
}

void Evidence::add_block(const Block& block) {
  finding.block = block.address;
  finding.size = block.size;
  if (block.is_freed()) add_cause(trace::Role::Free, block.freed);
  add_cause(trace::Role::Alloc, block.allocated);
}

void Evidence::add_cause(trace::Role role, Actor actor) { add(role, sites.function(actor.site), actor); }

void Evidence::add_context(trace::Role role, Actor actor) {
  events_[event_count_++] = {role, sites.function(actor.site), actor};
}

uint64_t Evidence::key() const {
  const uint64_t sort = uint64_t{static_cast<uint32_t>(finding.status)} << 40 |
                        static_cast<uint64_t>(finding.severity) << 32 |
                        static_cast<uint64_t>(finding.kind) << 16 | static_cast<uint64_t>(finding.where);
  return combine(sites_hash_, sort) | 1;
}

bool Evidence::counted_as_repeat() const {
  const auto known = static_cast<trace::Ref>(finding_by_key.find(key()));
  if (!is_kept(known)) return false;
  auto& first = record_at<trace::Finding>(known);
  add_to(first.count, 1);
  if (finding.leaked_bytes != 0) add_to(first.leaked_bytes, finding.leaked_bytes);
  return true;
}

void Evidence::record() {
  if (counted_as_repeat()) return;
  const bool is_error = finding.severity == trace::Severity::Error;
  aside([&] {
    if (counted_as_repeat()) return;
    const Urgency urgency(is_error);
    const bool has_file = is_error && restore_recording();
    const trace::Ref ref = write();
    if (ref != 0) finding_by_key.store(key(), ref);
    if (is_error) flush_history();
    const bool is_saved = flush_trace(Flush::NewRecords) && has_file && ref != 0;
    if (is_error) announce_error(finding.kind, is_saved);
  });
  if (!is_error || !options.abort_on_error || finding.kind == trace::Kind::Crash ||
      finding.moment == trace::Moment::Crash || finding.moment == trace::Moment::Signal)
    return;
  if (!std::exchange(owes_abort, true)) note_stop_in_legend(finding);
  // A check of all blocks holds up other threads, so it ends first.
  if (finding.moment != trace::Moment::Exit && finding.moment != trace::Moment::Exec &&
      finding.moment != trace::Moment::Snapshot)
    abort_if_asked();
}

trace::Ref write_event(trace::Role role, const Function* function, Actor actor, const Registers* registers) {
  trace::Event record{.role = role, .thread = identify_thread(actor.thread)};
  if (function != nullptr) record.function = cite_name(function->name);
  if (registers != nullptr) {
    std::array<trace::Frame, kMaxWholeStack> buffer;
    const std::span frames = unwind(*registers, buffer);
    record.stack = write_stack(frames, frames.size() == buffer.size());
    if (record.stack == 0 && frames.size() > kFramesIfShortOfRoom)
      record.stack = write_stack(frames.first(kFramesIfShortOfRoom), true);
  } else {
    record.stack = cite_stack(actor.site);
  }
  return append(record);
}

trace::Ref Evidence::write() {
  finding.time = wall_clock();
  finding.allocator = cite_name(allocator_->name);
  if (allocator_->describe != nullptr) allocator_->describe(*allocator_, finding);
  if (allocator_->has_handles) {
    finding.address = handle_in(finding.address);
    finding.block = handle_in(finding.block);
  }
  finding.bytes_now = write_text(bytes_now);
  finding.bytes_before = write_text(bytes_before);
  cite_module(static_cast<ModuleId>(finding.module));
  for (size_t index = 0; index < event_count_; ++index) {
    const Event& event = events_[index];
    finding.events[index] = write_event(event.role, event.function, event.actor, event.registers);
  }
  if (sites.ran_out()) note_gap(trace::kStacksFull);
  return append(finding);
}

void abort_if_asked() {
  if (!std::exchange(owes_abort, false)) return;
  if (is_checker()) return (void)kernel(SYS_kill, fork_page.pid.load(), SIGABRT);
  aborting_on_error = true;
  abort();
}

void restore_lost_evidence() {
  if (announced != 0 || check_for_truncation()) restore_recording();
}

bool is_aborting_on_error() { return aborting_on_error; }

void reset_evidence() {
  finding_by_key.clear();
  announced = 0;
}

}  // namespace whofreed
