#pragma once

#include <atomic>
#include <string_view>

#include "common/trace_format.h"
#include "shim/heap/heap.h"
#include "shim/pools/pool.h"

namespace whofreed {

// One function of a pool, and its line in the trace. Never destroyed, and nor are its texts.
struct EntryPoint {
  Function function;
  Pool* pool;
  trace::PoolRole role;
  trace::HookState state;
  Family family;  // Any, except for a module's own plain and array operators
  pools::Inlining inlining;
  bool is_inlining_settled;  // by its description, or by a look at its module's debug information
  trace::Frame place;
  std::string_view origin;
  std::string_view symbol;
  std::string_view reason;
  trace::Hook* record;
  EntryPoint* next;

  [[nodiscard]] bool allocates() const {
    return role == trace::PoolRole::Alloc || role == trace::PoolRole::Realloc;
  }

  void count(uint64_t trace::Hook::*counter) const { add_to(record->*counter, 1); }
};

// These need the lock and the side stack.
void record_entry_point(EntryPoint& entry);
void refuse_entry_point(EntryPoint& entry, std::string_view reason);
// For a new trace file.
void record_entry_points_again();

// Of all that have been recorded. Needs the lock.
EntryPoint* first_entry_point();

// Whether the user asked for some pool. The report then needs every module, to suggest names.
bool are_pools_wanted();

}  // namespace whofreed
