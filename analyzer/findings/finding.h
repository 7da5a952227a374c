// Findings with their symbols. They point into the Trace and the Symbolizer that they were made from.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "analyzer/findings/allocators.h"
#include "analyzer/gpu/architecture.h"
#include "analyzer/gpu/calls.h"
#include "analyzer/jobs/ranks.h"
#include "analyzer/symbols/frame.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

struct Story;

struct Thread {
  uint32_t id = 0;  // 0 if unknown
  uint32_t tid = 0;
  uint32_t pid = 0;
  uint32_t creator = 0;
  std::string name;
  const Stack* created_at = nullptr;  // never null in a Finding, but may be empty

  [[nodiscard]] bool is(const Thread& other) const { return id == other.id && pid == other.pid; }
};

// A thread as the processes of a job have it in common.
struct ThreadLabel {
  uint32_t id = 0;  // 0 stands for threads that the trace does not tell apart
  std::string name;

  bool operator<(const ThreadLabel& other) const {
    return std::tie(id, name) < std::tie(other.id, other.name);
  }
};

struct Event {
  trace::Role role{};
  std::string function;
  Thread thread;
  const Stack* stack = nullptr;      // never null in a Finding, but may be empty
  const Process* process = nullptr;  // only if it is another than its finding's
};

// How much a cross-thread free deserves a look, most first.
enum class Standing {
  Tied,     // an error concerns blocks of the same allocation site, or it came shortly before its pool failed
  Unusual,  // the site's blocks are mostly freed by their owner
  Steady,
};

// An occurrence of a cross-thread free in a pool.
struct Handoff {
  uint64_t order = 0;  // grows with time, within a process
  uint64_t address = 0;
  uint32_t owner = 0;
  uint32_t freer = 0;
};

// What makes a cross-thread free a suspect in the crash of its pool.
struct Lead {
  size_t place = 0;  // 0 for the pool's last cross-thread free before the crash
  Handoff latest;
  uint64_t failed_block = 0;  // what the failed call was given, if anything
};

// The ranks whose largest requests from one call instruction were alike.
struct SizeClass {
  Ranks ranks;
  uint64_t smallest = UINT64_MAX;
  uint64_t largest = 0;
};

struct Holder {
  Event event;
  uint64_t blocks = 0;
  uint64_t bytes = 0;
};

// What is known around a failed GPU call, or the crash of a process that has made GPU calls.
struct GpuContext {
  Api api{};
  std::string status_name;
  std::string kernel;
  std::string device_architecture;
  std::string binary;
  Architectures binary_architectures;
  Fit fit = Fit::Unknown;
  uint64_t live_bytes = 0;
  std::vector<Holder> holders;
  std::optional<GpuCalls> calls;  // before a crash
};

// How to run again so that the write itself is caught.
struct Rerun {
  std::string guard;               // the value of --guard
  std::vector<std::string> words;  // the whole command
  std::string folder;              // where to run it; empty if that is not known
  bool needs_launcher = false;     // the command is a rank's, whose launcher was not recorded
  bool was_guarded = false;        // this run had the same rule
  bool misaligns = false;          // it gives the site's blocks less alignment than malloc promises
};

// One bug. The facts, process and events are those of its first occurrence, the rest sums up all of them.
struct Finding {
  trace::Finding facts;
  std::string allocator;
  const Process* process = nullptr;
  const RawFinding* raw = nullptr;  // null if the report made it
  std::vector<Event> events;
  size_t bug = 0;             // from number_bugs
  std::string static_module;  // Where::Static: what holds the address
  std::string static_symbol;
  bool may_be_inlined = false;   // made a note, since an inlined allocation could explain it
  Ranks owner_ranks;             // Where::OtherRank
  std::vector<SizeClass> sizes;  // uneven-size, largest first
  std::shared_ptr<const GpuContext> gpu;
  std::shared_ptr<const Story> story;  // of its address, under --history

  uint64_t count = 0;
  std::set<const Process*> processes;
  bool other_threads = false;  // it also happened between threads that the events do not name
  std::set<ThreadLabel> threads;
  std::map<std::pair<ThreadLabel, ThreadLabel>, uint64_t> thread_pairs;  // occurrences by owner and freer
  uint64_t owner_frees = 0;
  uint64_t leaked_bytes = 0;
  uint64_t reclaimed = 0;  // of a leak's blocks, by a reset
  std::set<uint32_t> devices;
  bool follows_damage = false;  // a crash
  Standing standing = Standing::Steady;
  std::vector<size_t> related;  // indexes in the report: what led up to a crash, errors tied to a hand-off
  size_t unlisted_errors = 0;   // tied to a hand-off, but too many for `related`
  std::map<const Process*, Handoff> latest;
  std::optional<Lead> lead;
  std::optional<Rerun> rerun;
  std::map<const Stack*, Event> culprits;  // of all occurrences
  std::string fingerprint;

  [[nodiscard]] bool is(trace::Kind kind) const { return facts.kind == kind; }
  [[nodiscard]] bool is_on_heap() const { return allocator.empty() || allocator == "heap"; }
  [[nodiscard]] bool is_in_pool() const { return !is_on_heap() && api_of_allocator(allocator) == Api::None; }
  [[nodiscard]] bool is_failed_call() const { return facts.call_state != trace::CallState::None; }
  [[nodiscard]] bool is_failed_pool_call() const { return is_failed_call() && called_api() == Api::None; }
  [[nodiscard]] bool has_buffer() const {
    return facts.detail >= trace::Detail::BufferRead && facts.detail <= trace::Detail::BufferPosted;
  }
  // An instruction touched a protected page.
  [[nodiscard]] bool is_access() const {
    return facts.detail == trace::Detail::AccessRead || facts.detail == trace::Detail::AccessWritten;
  }
  [[nodiscard]] bool is_read() const {
    return facts.detail == trace::Detail::AccessRead || facts.detail == trace::Detail::BufferRead;
  }
  // Memory changed, and what wrote to it is not known.
  [[nodiscard]] bool lacks_writer() const {
    return (is(trace::Kind::Overflow) || is(trace::Kind::WriteAfterFree)) &&
           event(trace::Role::Call) == nullptr;
  }
  [[nodiscard]] bool is_fault_near_block() const {
    return facts.detail == trace::Detail::FaultAddress && facts.block != 0 && !is_failed_pool_call();
  }
  [[nodiscard]] bool is_indirect_leak() const { return facts.detail == trace::Detail::Indirect; }
  // Of `address` in the block; negative before its start.
  [[nodiscard]] int64_t offset() const { return static_cast<int64_t>(facts.address - facts.block); }
  // Half-open offsets in the block, if they are known.
  [[nodiscard]] std::optional<std::pair<int64_t, int64_t>> change() const {
    const std::pair range(static_cast<int64_t>(facts.changed_from), static_cast<int64_t>(facts.changed_to));
    return range.first < range.second ? std::optional(range) : std::nullopt;
  }
  // An invalid free of a host pointer that nothing in its process accounts for.
  [[nodiscard]] bool is_wild_free() const {
    return is(trace::Kind::InvalidFree) && facts.where >= trace::Where::Mapped &&
           !is_gpu(api_of_allocator(allocator));
  }
  [[nodiscard]] Api called_api() const {
    const Event* call = event(trace::Role::Call);
    return call != nullptr && !is_in_pool() ? api_of_function(call->function) : Api::None;
  }
  [[nodiscard]] const Process& process_of(const Event& event) const {
    return *(event.process != nullptr ? event.process : process);
  }
  [[nodiscard]] const Event* event(trace::Role role) const {
    const auto found = std::find_if(events.begin(), events.end(), [&](auto& e) { return e.role == role; });
    return found != events.end() ? &*found : nullptr;
  }
  // The event that is most to blame, if there is any.
  [[nodiscard]] const Event* culprit() const {
    using trace::Role;
    const bool is_about_free = is(trace::Kind::CrossThreadFree) || is(trace::Kind::WriteAfterFree);
    for (const Role role : {Role::BadFree, Role::Call, is_about_free ? Role::Free : Role::Alloc}) {
      if (const Event* found = event(role)) return found;
    }
    return nullptr;
  }
  [[nodiscard]] const Event* last_free() const {
    const Event* bad_free = event(trace::Role::BadFree);
    return bad_free != nullptr ? bad_free : event(trace::Role::Free);
  }
};

}  // namespace whofreed::report
