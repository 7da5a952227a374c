#include "analyzer/findings/vocabulary.h"
#include "analyzer/render/json/parts.h"

namespace whofreed::report {
namespace {

// A busy address has thousands of lives and a few stacks.
class StackTable {
 public:
  explicit StackTable(JsonStacks& stacks) : stacks_(stacks) {}

  size_t index_of(const Stack& stack) {
    const auto [entry, is_new] = indexes_.emplace(&stack, indexes_.size());
    if (is_new) json_.push_back({{"frames", stacks_.of(stack)}, {"truncated", stack.truncated}});
    return entry->second;
  }
  [[nodiscard]] const Json& json() const { return json_; }

 private:
  JsonStacks& stacks_;
  std::map<const Stack*, size_t> indexes_;
  Json json_ = Json::array();
};

Json life_event_json(const std::optional<LifeEvent>& event, StackTable& stacks) {
  if (!event) return {};
  const Thread& thread = event->call.thread;
  return {{"time", event->time},
          {"function", or_null(event->call.function)},
          {"thread", {{"id", thread.id}, {"tid", or_null(thread.tid)}, {"name", thread.name}}},
          {"stack", stacks.index_of(*event->call.stack)}};
}

std::string_view fate_of(const Life& life) {
  if (life.ended) return pick(life.ended->change, {"", "freed", "ended-in-bulk", "ended-unseen"});
  return life.is_displaced ? "ended-unseen" : "live";
}

Json span_json(const Process& process, const HistorySpan& span) {
  return {
      {"pid", process.pid}, {"rank", rank_of(process)},   {"host", process.host},      {"from", span.from},
      {"to", span.to},      {"trimmed", span.is_trimmed}, {"complete", !span.has_gaps}};
}

}  // namespace

Json story_json(const Story& story, JsonStacks& stacks) {
  StackTable table(stacks);
  Json json = span_json(*story.process, story.span);
  json["address"] = hex(story.address);
  json["life_count"] = story.life_count;
  json["later_lives"] = story.later_lives;
  json["lives"] = array_of(story.lives, [&](const Life& life) {
    return frozen({{"number", life.number},
                   {"allocator", life.allocator},
                   {"address", hex(life.address)},
                   {"size", life.size},
                   {"fate", fate_of(life)},
                   {"alloc", life_event_json(life.began, table)},
                   {"failed_free", life_event_json(life.failed_release, table)},
                   {"free", life_event_json(life.ended, table)}});
  });
  json["stacks"] = table.json();
  return json;
}

Json history_json(const History& history) {
  if (!history.memory) return {};
  return {{"started_at", history.memory->started_at},
          {"interval_ns", history.memory->interval_ns},
          {"allocators", array_of(history.memory->allocators,
                                  [](const AllocatorMemory& allocator) {
                                    return Json{{"name", allocator.name},
                                                {"peak_bytes", allocator.peak_bytes},
                                                {"peak_at", allocator.peak_at},
                                                {"live_bytes", allocator.live_bytes}};
                                  })},
          {"processes", array_of(history.processes, [](const ProcessHistory& each) {
             Json json = span_json(*each.process, each.span);
             json["events"] = each.events;
             return json;
           })}};
}

}  // namespace whofreed::report
