#include <fmt/core.h>

#include "analyzer/jobs/explain.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"
#include "analyzer/trace/endings.h"

namespace whofreed::report {
namespace {

constexpr size_t kJobsShown = 5;
constexpr size_t kEndsShown = 10;
constexpr size_t kFramesOfLastCall = 6;

Span lead_of(Blame blame) {
  if (blame == Blame::FirstFailure) return {"First failure: ", Style::Error};
  if (blame == Blame::Failure) return {"Later failure: ", Style::Warning};
  return {blame == Blame::Consequence ? "As a consequence: " : "", Style::Faint};
}

std::string crash_link(const RankEnd& end, const Report& report) {
  const auto& findings = report.findings();
  const auto crash = std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.is(trace::Kind::Crash) && finding.processes.contains(end.process);
  });
  return crash != findings.end() ? fmt::format(" See #{}.", crash - findings.begin() + 1) : "";
}

void write_end(Page& page, const RankEnd& end, const Report& report) {
  const std::string link = crash_link(end, report);
  const bool shows_stack = end.call && link.empty() && end.blame == Blame::FirstFailure;
  std::string text = summary_of(end) + link;
  if (end.call && link.empty() && !shows_stack)
    text += fmt::format(" The call was made in {}.", describe_site(page.display(), *end.call->stack));
  page.paragraph(2, text, lead_of(end.blame));
  if (shows_stack) page.stack(*end.call->stack, kFramesOfLastCall);
}

std::string extent_of(const Job& job) {
  std::set<std::string_view> hosts;
  for (const Process* process : job.processes) hosts.insert(process->host);
  return fmt::format(" ({}{}{})", with_commas(job.size), job.inner ? ", of an inner launcher" : "",
                     hosts.size() > 1 ? ", on " + counted(hosts.size(), "host") : "");
}

void write_job(Page& page, const Job& job, const Report& report) {
  // A single task of a scheduler is an ordinary program.
  if (job.size == 1 && !job.ends.front().process->uses_mpi()) return;
  write_title(page, "Ranks", extent_of(job));
  write_some(page, job.ends, page.room_for(kEndsShown),
             [&](const RankEnd& end) { write_end(page, end, report); });
  if (!job.missing.empty())
    page.paragraph(2, capitalized(describe(job.missing)) + '.', {"Missing: ", Style::Warning});
  if (!job.not_chosen.empty())
    page.paragraph(2, capitalized(describe(job.not_chosen)) + '.', {"Left out by --ranks: ", Style::Faint});
}

}  // namespace

void write_jobs(Page& page, const Report& report) {
  write_some(page, report.jobs(), kJobsShown, [&](const Job& job) { write_job(page, job, report); });
  for (const Launch& launch : report.trace().launches) {
    if (launch.is_launcher && !launch.ending.is_success())
      page.paragraph(2, fmt::format("The launcher was {}: {}.", describe(launch), describe(launch.ending)));
  }
}

}  // namespace whofreed::report
