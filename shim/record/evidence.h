#pragma once

#include <array>

#include "common/trace_format.h"
#include "shim/arch/machine.h"
#include "shim/ledger/block.h"

namespace whofreed {

// One occurrence of a finding on its way to the trace. The first with its kind and sites is written out in
// full; later ones only add to its count.
class Evidence {
 public:
  Evidence(trace::Kind kind, const AllocatorKind& allocator, uintptr_t address) : allocator_(&allocator) {
    finding.kind = kind;
    finding.address = address;
    finding.count = 1;
  }

  // The call or instruction at fault, whose whole stack is still there. `function` may be null.
  void add_culprit(trace::Role role, const Function* function, Actor actor, const Registers& registers);

  // The same for a load or a store.
  void add_instruction(ThreadId thread, const Registers& registers);

  void set_allocator(const AllocatorKind& allocator) { allocator_ = &allocator; }

  // Sets the block, and adds its free if it has one and its allocation.
  void add_block(const Block& block);

  // An earlier call that is part of the bug.
  void add_cause(trace::Role role, Actor actor);

  // An event that tells more, but does not make this a different finding.
  void add_context(trace::Role role, Actor actor);

  // Counts this occurrence if its finding is in the trace. Lock-free.
  [[nodiscard]] bool counted_as_repeat() const;

  // Counts or writes it. An error is then safe on disk and announced, and ends the program if so asked.
  void record();

  // Only writes it. Needs the lock and the side stack. Gives 0 if the trace has no room.
  trace::Ref write();

  trace::Finding finding;
  std::string_view bytes_now;
  std::string_view bytes_before;

 private:
  struct Event {
    trace::Role role;
    const Function* function;
    Actor actor;
    const Registers* registers;  // where its whole stack starts, if that is still there
  };

  void add(trace::Role role, const Function* function, Actor actor);
  [[nodiscard]] uint64_t key() const;

  const AllocatorKind* allocator_;

  std::array<Event, trace::Finding().events.size()> events_{};
  size_t event_count_ = 0;
  uint64_t sites_hash_ = 0;
};

// With the whole stack from `registers` unless that is null. Needs the lock and the side stack.
trace::Ref write_event(trace::Role role, const Function* function, Actor actor,
                       const Registers* registers = nullptr);

// If this thread has recorded an error under --on-error abort.
void abort_if_asked();

// Whether the abort under way is the one that --on-error asked for.
bool is_aborting_on_error();

// For a new trace file.
void reset_evidence();

// For the end of a process: brings back a trace that was truncated, or deleted with an error in it. Needs the
// lock and the side stack.
void restore_lost_evidence();

}  // namespace whofreed
