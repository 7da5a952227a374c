// docs/html.md describes the result.
#include <fmt/format.h>

#include "analyzer/prose.h"
#include "analyzer/render/html/page/page.h"
#include "analyzer/render/html/views.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

constexpr size_t kPlainTextLimit = size_t{128} << 10;
constexpr size_t kCommandLimit = 1000;

std::string replaced(std::string_view text, char old, std::string_view with) {
  std::string result;
  result.reserve(text.size());
  for (size_t next = text.find(old); next != std::string_view::npos; next = text.find(old)) {
    result.append(text.substr(0, next)).append(with);
    text.remove_prefix(next + 1);
  }
  return result.append(text);
}

// Which run this was. Null if nothing tells.
Json run_json(HtmlTables& tables, const Trace& trace) {
  if (trace.processes.empty()) return {};
  const Process& first = trace.processes.front();
  const Invocation& start =
      trace.launches.empty() ? static_cast<const Invocation&>(first) : trace.launches.front();
  std::vector<std::string> words(start.command.size());
  std::transform(start.command.begin(), start.command.end(), words.begin(), shell_quoted);
  return {{"command", tables.text(clipped(fmt::format("{}", fmt::join(words, " ")), kCommandLimit))},
          {"host", tables.text(start.host)},
          {"started_at_ms", first.record.started_at / 1'000'000}};
}

Json page_data(const Report& report, const Display& display) {
  HtmlTables tables;
  BlockPage page(display, tables);
  const auto blocks_of = [&](void (*write)(Page&, const Report&)) {
    write(page, report);
    return page.take_blocks();
  };
  Json data{{"run", run_json(tables, report.trace())},     {"verdict", blocks_of(write_verdict)},
            {"leak_totals", blocks_of(write_leak_totals)}, {"rank_ends", blocks_of(write_jobs)},
            {"background", blocks_of(write_background)},   {"findings", findings_view(page, report)},
            {"jobs", ranks_view(tables, report)},          {"threads", threads_view(page, report)},
            {"memory", memory_view(tables, report)}};
  tables.move_into(data);
  return data;
}

}  // namespace

std::string render_html(const Report& report, const Display& display) {
  const std::string text = clipped(render_text(report, {false, display.current_folder}), kPlainTextLimit);
  std::string html(kHtmlPage);
  const auto fill = [&](std::string_view marker, const std::string& content) {
    html.replace(html.find(marker), marker.size(), content);
  };
  // With no "<" in it, neither can end its element, open another or pass for a marker.
  fill("<!--text-->", replaced(replaced(text, '&', "&amp;"), '<', "&lt;"));
  fill("<!--data-->", replaced(page_data(report, display).dump(), '<', "\\u003c"));
  return html;
}

}  // namespace whofreed::report
