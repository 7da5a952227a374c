// The parts of the JSON report.
#pragma once

#include <fmt/core.h>

#include "analyzer/render/json/writer.h"
#include "analyzer/report.h"

namespace whofreed::report {

inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }
inline Json or_null(uint32_t number) { return number == 0 ? Json() : Json(number); }
inline Json rank_of(const Process& process) {
  return process.record.rank < 0 ? Json() : Json(process.record.rank);
}
inline std::string hex(uint64_t number) { return fmt::format("{:#x}", number); }

// The stacks of one document, which share most of their frames.
class JsonStacks {
 public:
  Json of(const Stack& stack);

 private:
  FrozenValues<std::pair<const Frame*, bool>> frames_;  // with whether it is an own frame
};

Json event_json(const Event& event, const Process& process, JsonStacks& stacks);
Json finding_json(const Finding& finding, JsonStacks& stacks);

Json story_json(const Story& story, JsonStacks& stacks);
// Null without a history.
Json history_json(const History& history);

// These two give null without snapshots.
Json snapshots_json(const trace::Snapshots& snapshots);
void put_live_memory(JsonWriter& json, const LiveMemory& memory, JsonStacks& stacks);

// These two are null without GPU calls.
Json gpu_json(const GpuUse& gpu, JsonStacks& stacks);
Json gpu_json(const GpuUse& gpu, const Process& process, JsonStacks& stacks);
void add_gpu_fields(const GpuContext& gpu, Json& finding, JsonStacks& stacks);

}  // namespace whofreed::report
