#include "analyzer/render/json/parts.h"

namespace whofreed::report {
namespace {

Json usage_json(const trace::Usage& usage) { return {{"blocks", usage.blocks}, {"bytes", usage.bytes}}; }

Json live_blocks_json(const LiveBlocks& live, JsonStacks& stacks) {
  Json json{{"allocator", live.allocator},
            {"first", usage_json(live.first)},
            {"previous", usage_json(live.previous)},
            {"latest", usage_json(live.latest)},
            {"grew_since_first", live.since_first()},
            {"grew_since_previous", live.since_previous()},
            {"rises", live.rises}};
  if (live.alloc) {
    json["function"] = or_null(live.alloc->function);
    json["stack"] = stacks.of(*live.alloc->stack);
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

void put_live_memory(JsonWriter& json, const LiveMemory& memory, JsonStacks& stacks) {
  constexpr std::string_view kKey = "live_memory";
  if (memory.processes == 0) return json.put(kKey, nullptr);
  json.begin_object(kKey);
  json.put_fields({{"processes", memory.processes}, {"snapshots", snapshots_json(memory.snapshots)}});
  json.put_array("allocators", memory.allocators, live_blocks_json, stacks);
  json.put_array("sites", memory.sites, live_blocks_json, stacks);
  json.end();
}

}  // namespace whofreed::report
