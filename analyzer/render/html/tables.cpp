#include "analyzer/render/html/tables.h"

#include <functional>
#include "analyzer/findings/bug_key.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/stack.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

constexpr size_t kFunctionNameLimit = 120;
constexpr size_t kWholeNameLimit = 2000;

}  // namespace

size_t HtmlTables::text(std::string_view bytes) {
  return texts_.index_of(std::string(bytes), [&] { return Json(printable(bytes)); });
}

size_t HtmlTables::frame(const Frame& frame, bool is_own) {
  return frames_.index_of(std::pair(&frame, is_own), [&] {
    return Json{{"name", text(shortened(frame.function, kFunctionNameLimit))},
                {"whole_name", text(clipped(frame.function, kWholeNameLimit))},
                {"place", text(place(display_, frame))},
                {"path", text(frame.line > 0 ? frame.file : frame.module)},
                {"line", frame.line},
                {"source", text(is_own ? frame.source : "")},
                {"source_is_newer", frame.source_is_newer},
                {"inlined", frame.inlined},
                {"own", is_own}};
  });
}

size_t HtmlTables::stack(const Stack& stack) {
  return stacks_.index_of(&stack, [&] {
    const auto index_of = [&](const Frame* each) { return frame(*each, stack.owns(*each)); };
    Json json{{"frames", array_of(stack.frames, index_of)}, {"truncated", stack.truncated}};
    if (const Frame* site = site_frame(stack); site != nullptr && stack.owns(*site)) {
      json["site"] = {
          {"frame", index_of(site)},
          {"first_line", site->context_start},
          {"lines", array_of(site->context, [&](const std::string& line) { return text(line); })}};
    }
    return json;
  });
}

size_t HtmlTables::ranks(const Ranks& ranks) {
  std::vector<std::pair<int, int>> ranges;
  for (const int rank : ranks) {
    if (ranges.empty() || ranges.back().second != rank - 1) ranges.emplace_back(rank, rank);
    ranges.back().second = rank;
  }
  return rank_sets_.index_of(ranges, [&] { return Json(ranges); });
}

void HtmlTables::write_to(PageData& data) const {
  data.put_array("texts", texts_.items, std::identity());
  data.put_array("frames", frames_.items, std::identity());
  data.put_array("stacks", stacks_.items, std::identity());
  data.put_array("rank_sets", rank_sets_.items, std::identity());
}

}  // namespace whofreed::report
