// Findings with their symbols. They point into the Trace and the Symbolizer that they were made from.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "analyzer/symbols/frame.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

struct Thread {
  uint32_t id = 0;  // 0 if unknown
  uint32_t tid = 0;
  uint32_t pid = 0;
  uint32_t creator = 0;
  std::string name;
  const Stack* created_at = nullptr;  // never null in a Finding, but may be empty

  [[nodiscard]] bool is(const Thread& other) const { return id == other.id && pid == other.pid; }
};

struct Event {
  trace::Role role{};
  std::string function;
  Thread thread;
  const Stack* stack = nullptr;  // never null in a Finding, but may be empty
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

// One bug. The facts, process and events are those of its first occurrence, the rest sums up all of them.
struct Finding {
  trace::Finding facts;
  std::string allocator;
  const Process* process = nullptr;
  std::vector<Event> events;
  std::string static_module;  // Where::Static: what holds the address
  std::string static_symbol;
  bool may_be_inlined = false;  // made a note, since an inlined allocation could explain it

  uint64_t count = 0;
  std::set<const Process*> processes;
  bool other_threads = false;  // it also happened between threads that the events do not name
  uint64_t owner_frees = 0;
  Standing standing = Standing::Steady;
  std::vector<size_t> related;  // indexes in the report: what led up to a crash, errors tied to a hand-off
  std::map<const Process*, Handoff> latest;
  std::optional<Lead> lead;

  [[nodiscard]] bool is(trace::Kind kind) const { return facts.kind == kind; }
  [[nodiscard]] bool is_in_pool() const { return !allocator.empty() && allocator != "heap"; }
  [[nodiscard]] bool is_failed_call() const { return facts.call_state != trace::CallState::None; }
  [[nodiscard]] const Event* event(trace::Role role) const {
    const auto found = std::find_if(events.begin(), events.end(), [&](auto& e) { return e.role == role; });
    return found != events.end() ? &*found : nullptr;
  }
};

}  // namespace whofreed::report
