#include <fmt/core.h>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"
#include "analyzer/trace/endings.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

using trace::Severity;

constexpr size_t kListLimit = 10;

void write_section(Page& page, Span title, const std::vector<std::string>& sentences) {
  if (sentences.empty()) return;
  page.line(0, {title});
  write_list(page, 2, sentences);
}

// "./app (pid 7, exit 0) and 3 more processes"
std::string subject_of(const Trace& trace) {
  const auto& processes = trace.processes;
  const auto program =
      std::find_if(processes.rbegin(), processes.rend(), [](auto& p) { return p.is_program; });
  if (program == processes.rend()) return counted(processes.size(), "process");
  std::string text = describe(*program);
  if (program->ending.how != Ending::How::Unknown)
    text.insert(text.size() - 1, ", " + describe(program->ending));
  return processes.size() > 1 ? fmt::format("{} and {}", text, counted(processes.size() - 1, "more process"))
                              : text;
}

void write_verdict(Page& page, const Report& report) {
  const Trace& trace = report.trace();
  const bool running =
      std::any_of(trace.processes.begin(), trace.processes.end(),
                  [](const Process& process) { return process.ending.how == Ending::How::Running; });
  const bool complete = trace.file_problems.empty();
  std::string verdict = running ? "no errors so far" : "no errors";
  Style style = complete ? Style::Good : Style::Warning;
  if (report.verdict() == Verdict::Errors) {
    verdict = counted(report.count(Severity::Error), "error");
    style = Style::Error;
  } else if (report.verdict() == Verdict::NotWatched) {
    verdict = "the program was not watched";
    style = Style::Warning;
  }

  std::string rest;
  for (const Severity severity : {Severity::Warning, Severity::Note}) {
    if (report.count(severity) > 0) rest += ", " + counted(report.count(severity), name(severity));
  }
  if (report.verdict() != Verdict::NotWatched) {
    Ownership total;
    for (const Process& process : trace.processes) total += ownership_of(process);
    rest += fmt::format(" in {} by {}", counted(total.allocations, "allocation"), subject_of(trace));
  }
  page.line(0, {{"whofreed: "},
                {verdict, style},
                {rest},
                {complete ? "" : "; the trace is incomplete", Style::Warning}});
  write_list(page, 2, report.coverage().unwatched_programs);
  write_list(page, 2, report.notices());
}

}  // namespace

void write_list(Page& page, size_t indent, const std::vector<std::string>& sentences) {
  for (size_t i = 0; i < std::min(sentences.size(), kListLimit); ++i)
    page.paragraph(indent, sentences[i], {"- "});
  if (sentences.size() > kListLimit) {
    page.line(
        indent,
        {{fmt::format("... and {} more; --format json lists all", with_commas(sentences.size() - kListLimit)),
          Style::Faint}});
  }
}

std::string render_text(const Report& report, const Display& display) {
  Page page(display);
  write_verdict(page, report);
  write_findings(page, report);
  write_ownership(page, report);
  write_pools(page, report);
  page.gap();
  write_section(page, {"Watched", Style::Strong}, report.coverage().watched);
  write_section(page, {"Not watched", Style::Strong}, report.coverage().not_watched);
  return page.text();
}

}  // namespace whofreed::report
