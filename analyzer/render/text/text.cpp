#include <fmt/core.h>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/jobs/explain.h"
#include "analyzer/prose.h"
#include "analyzer/render/formats.h"
#include "analyzer/render/text/history.h"
#include "analyzer/render/text/sections.h"
#include "analyzer/render/text/terminal_page.h"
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

// "./solver on 64 ranks; rank 3 died of SIGSEGV"
std::string subject_of(const Job& job) {
  const auto order = [](const Process* process) {
    return std::tuple(!process->uses_mpi(), process->ending.how == Ending::How::Exec, process->rank());
  };
  const Process* program =
      *std::min_element(job.processes.begin(), job.processes.end(),
                        [&](const Process* a, const Process* b) { return order(a) < order(b); });
  const std::string some = job.recorded.size() < job.size ? with_commas(job.recorded.size()) + " of " : "";
  const RankEnd& first = job.ends.front();
  return fmt::format("{} on {}{}{}", program_name(*program), some, counted(job.size, "rank"),
                     first.blame < Blame::Running ? "; " + what_happened(first) : "");
}

// "./app (pid 7, exit 0) and 3 more processes"
std::string subject_of(const Report& report) {
  const auto& jobs = report.jobs();
  const auto largest =
      std::max_element(jobs.begin(), jobs.end(), [](const Job& a, const Job& b) { return a.size < b.size; });
  if (largest != jobs.end() && largest->size > 1) return subject_of(*largest);
  const auto& processes = report.trace().processes;
  const auto program =
      std::find_if(processes.rbegin(), processes.rend(), [](auto& p) { return p.is_program; });
  if (program == processes.rend()) return counted(processes.size(), "process");
  std::string text = describe(*program);
  if (program->ending.how != Ending::How::Unknown)
    text.insert(text.size() - 1, ", " + describe(program->ending));
  return processes.size() > 1 ? fmt::format("{} and {}", text, counted(processes.size() - 1, "more process"))
                              : text;
}

}  // namespace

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
    verdict = headline_of(report.coverage().shortfall);
    style = Style::Warning;
  }

  std::string rest;
  for (const Severity severity : {Severity::Warning, Severity::Note}) {
    if (report.count(severity) > 0) rest += ", " + counted(report.count(severity), name(severity));
  }
  if (report.verdict() != Verdict::NotWatched || report.coverage().shortfall == Shortfall::MissingRanks) {
    if (report.verdict() == Verdict::NotWatched) rest = "; no errors" + rest;
    Ownership total;
    for (const Process& process : trace.processes) total += ownership_of(process);
    rest += fmt::format(" in {} by {}", counted(total.allocations, "allocation"), subject_of(report));
  }
  page.line(0, {{"whofreed: "},
                {verdict, style},
                {rest},
                {complete ? "" : "; the trace is incomplete", Style::Warning}});
  write_list(page, 2, report.coverage().unwatched_programs);
  write_list(page, 2, report.notices());
  write_choices(page, report);
}

void write_title(Page& page, std::string_view title, std::string_view remark) {
  page.gap();
  page.line(0, {{title, Style::Strong}, {remark, Style::Faint}});
}

void write_list(Page& page, size_t indent, const std::vector<std::string>& sentences) {
  const size_t limit = page.room_for(kListLimit);
  for (size_t i = 0; i < std::min(sentences.size(), limit); ++i) page.paragraph(indent, sentences[i], {"- "});
  write_omitted(page, indent, sentences.size(), limit);
}

void write_omitted(Page& page, size_t indent, size_t total, size_t shown) {
  if (total <= shown) return;
  page.line(indent, {{fmt::format("... and {} more; --format json lists all", with_commas(total - shown)),
                      Style::Faint}});
}

void write_background(Page& page, const Report& report) {
  write_suppressions(page, report.hidden());
  write_live_memory(page, report.live_memory());
  write_history(page, report.history());
  write_gpu(page, report);
  write_ownership(page, report);
  write_pools(page, report);
  page.gap();
  write_section(page, {"Watched", Style::Strong}, report.coverage().watched);
  write_section(page, {"Not watched", Style::Strong}, report.coverage().not_watched);
}

void render_text(const Report& report, const Display& display, Output& out) {
  TerminalPage page(display, out);
  write_verdict(page, report);
  write_jobs(page, report);
  write_findings(page, report);
  write_background(page, report);
}

}  // namespace whofreed::report
