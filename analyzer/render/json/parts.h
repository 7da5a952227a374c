// The parts of the JSON report.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analyzer/report.h"

namespace whofreed::report {

using Json = nlohmann::ordered_json;

inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }
inline Json or_null(uint32_t number) { return number == 0 ? Json() : Json(number); }
inline Json rank_of(const Process& process) {
  return process.record.rank < 0 ? Json() : Json(process.record.rank);
}
inline std::string hex(uint64_t number) { return fmt::format("{:#x}", number); }

// All ASCII, so that it is harmless on a terminal too.
inline std::string text_of(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

// The same, with `items` in the last empty array of `frame`. A tree of them all would take ten times their
// text.
template <typename Items, typename Convert>
std::string text_of(const Json& frame, const Items& items, Convert convert) {
  std::string outer = text_of(frame);
  if (items.empty()) return outer;
  const size_t gap = outer.rfind("[]") + 1;
  const size_t line = outer.rfind('\n', gap);
  const std::string new_line = outer.substr(line, outer.find('"', line) - line);
  std::string text = outer.substr(0, gap);
  for (const auto& item : items) {
    const std::string lines = text_of(convert(item));
    for (size_t start = 0, end = 0; start < lines.size(); start = end + 1) {
      end = lines.find('\n', start);
      text.append(new_line).append("  ").append(lines, start, end - start);
    }
    text += ',';
  }
  text.pop_back();
  text.append(new_line).append(outer, gap);
  return text;
}

template <typename Items, typename Convert>
inline Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json stack_json(const Stack& stack);
Json event_json(const Event& event, const Process& process);
Json finding_json(const Finding& finding);

Json story_json(const Story& story);
// Null without a history.
Json history_json(const History& history);

// These two are null without snapshots.
Json snapshots_json(const trace::Snapshots& snapshots);
Json live_memory_json(const LiveMemory& memory);

// These two are null without GPU calls.
Json gpu_json(const GpuUse& gpu);
Json gpu_json(const GpuUse& gpu, const Process& process);

void add_gpu_fields(const GpuContext& gpu, Json& finding);

}  // namespace whofreed::report
