#include "analyzer/render/json/parts.h"

namespace whofreed::report {
namespace {

Json usage_json(const trace::Usage& usage) { return {{"blocks", usage.blocks}, {"bytes", usage.bytes}}; }

Json live_blocks_json(const LiveBlocks& live) {
  Json json{{"allocator", live.allocator},
            {"first", usage_json(live.first)},
            {"previous", usage_json(live.previous)},
            {"latest", usage_json(live.latest)},
            {"grew_since_first", live.since_first()},
            {"grew_since_previous", live.since_previous()},
            {"rises", live.rises}};
  if (live.alloc) {
    json["function"] = or_null(live.alloc->function);
    json["stack"] = stack_json(*live.alloc->stack);
  }
  return json;
}

}  // namespace

Json snapshots_json(const trace::Snapshots& snapshots) {
  if (snapshots.taken == 0) return {};
  return {{"taken", snapshots.taken},
          {"first_at", snapshots.first_at},
          {"previous_at", snapshots.taken > 1 ? Json(snapshots.previous_at) : Json()},
          {"latest_at", snapshots.latest_at},
          {"latest_ns", snapshots.latest_time}};
}

Json live_memory_json(const LiveMemory& memory) {
  if (memory.processes == 0) return {};
  return {{"processes", memory.processes},
          {"snapshots", snapshots_json(memory.snapshots)},
          {"allocators", array_of(memory.allocators, live_blocks_json)},
          {"sites", array_of(memory.sites, live_blocks_json)}};
}

}  // namespace whofreed::report
