// docs/html.md describes the result.
#include <fmt/format.h>

#include "analyzer/prose.h"
#include "analyzer/render/formats.h"
#include "analyzer/render/html/page/page.h"
#include "analyzer/render/html/views.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

constexpr size_t kPlainTextLimit = size_t{128} << 10;
constexpr size_t kCommandLimit = 1000;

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

void write_data(const Report& report, const Display& display, Output& out) {
  HtmlTables tables(display);
  BlockPage page(display, tables);
  PageData data(out);
  const auto put_blocks = [&](std::string_view key, void (*write)(Page&, const Report&)) {
    write(page, report);
    data.put(key, page.take_blocks());
  };
  data.put("run", run_json(tables, report.trace()));
  put_blocks("verdict", write_verdict);
  put_blocks("leak_totals", write_leak_totals);
  put_blocks("rank_ends", write_jobs);
  put_blocks("background", write_background);
  put_findings_view(data, page, report);
  data.put("jobs", ranks_view(tables, report));
  put_threads_view(data, page, report);
  data.put("memory", memory_view(tables, report));
  tables.write_to(data);
  data.finish();
}

void write_plain_text(const Report& report, const Display& display, Output& out) {
  Output plain(kPlainTextLimit);
  render_text(report, {false, display.current_folder}, plain);
  out << replaced(replaced(clipped(plain.text(), kPlainTextLimit), "&", "&amp;"), "<", "&lt;");
}

}  // namespace

void render_html(const Report& report, const Display& display, Output& out) {
  std::string_view rest = kHtmlPage;
  const auto copy_up_to = [&](std::string_view marker) {
    const size_t start = rest.find(marker);
    out << rest.substr(0, start);
    rest.remove_prefix(start + marker.size());
  };
  copy_up_to("<!--text-->");
  write_plain_text(report, display, out);
  copy_up_to("<!--data-->");
  write_data(report, display, out);
  out << rest;
}

}  // namespace whofreed::report
