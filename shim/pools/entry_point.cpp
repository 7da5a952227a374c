#include "shim/pools/entry_point.h"

#include "shim/record/catalog.h"
#include "shim/record/trace_file.h"

namespace whofreed {
namespace {

constinit EntryPoint* first;
constinit EntryPoint** last = &first;
constinit bool is_any_wanted;
constinit trace::Hook unrecorded;

void write(EntryPoint& entry) {
  cite_module(static_cast<ModuleId>(entry.place.module()));
  const trace::Ref ref = append(trace::Hook{.pool = cite_name(entry.pool->name),
                                            .origin = write_text(entry.origin),
                                            .function = cite_name(entry.function.name),
                                            .symbol = write_text(entry.symbol),
                                            .reason = write_text(entry.reason),
                                            .role = entry.role,
                                            .state = entry.state,
                                            .entry = entry.place});
  entry.record = ref != 0 ? &record_at<trace::Hook>(ref) : &unrecorded;
}

}  // namespace

void refuse_entry_point(EntryPoint& entry, std::string_view reason) {
  entry.record->state = entry.state = trace::HookState::Refused;
  entry.record->reason = write_text(entry.reason = reason);
}

void record_entry_point(EntryPoint& entry) {
  if (entry.allocates() && entry.state != trace::HookState::Wanted) entry.pool->has_hooked_alloc = true;
  if (!entry.allocates() && entry.state != trace::HookState::Wanted &&
      entry.state != trace::HookState::Refused)
    entry.pool->has_hooked_free = true;
  if (entry.role != trace::PoolRole::Reset) entry.function.frees_from = entry.pool->all_levels[0].name;
  write(entry);
  is_any_wanted |= entry.state == trace::HookState::Wanted;
  *last = &entry;
  last = &entry.next;
}

void record_entry_points_again() {
  for (last = &first; *last != nullptr; last = &(*last)->next) write(**last);
}

EntryPoint* first_entry_point() { return first; }

bool are_pools_wanted() { return is_any_wanted; }

}  // namespace whofreed
