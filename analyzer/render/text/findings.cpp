#include <fmt/core.h>

#include "analyzer/findings/explain.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

using trace::Kind;
using trace::Role;
using trace::Severity;

constexpr size_t kIndent = 2;
constexpr size_t kOwnFrames = 12;
constexpr size_t kOwnFramesOfNote = 4;
constexpr size_t kHandoffEntries = 3;
constexpr size_t kHandoffLines = 8;
constexpr size_t kRelatedNamed = 8;

Style style_of(Severity severity) {
  if (severity == Severity::Error) return Style::Error;
  return severity == Severity::Warning ? Style::Warning : Style::Note;
}

std::string_view verb_of(const Finding& finding, Role role) {
  if (finding.is(Kind::DoubleFree) && role == Role::BadFree) return "Freed again";
  if (finding.is(Kind::DoubleFree) && role == Role::Free) return "First freed";

  if (finding.is(Kind::Crash) && role == Role::Call) return "Crashed";
  return pick(role, {"Freed", "Freed", "Allocated", "Called", "The address's earlier block was freed",
                     "The address's earlier block was allocated", "The next block was allocated"});
}

void write_heading(Page& page, const Finding& finding, size_t index) {
  const Process& process = *finding.process;
  std::string circumstances = finding.is(Kind::Crash) ? "" : fmt::format(" at {:#x}", finding.facts.address);
  if (finding.count > 1) circumstances += fmt::format(", {} times", with_commas(finding.count));
  if (finding.processes.size() > 1)
    circumstances += fmt::format(" in {}, first", counted(finding.processes.size(), "process"));
  circumstances += " in " + describe(process);
  if (process.record.rank >= 0) circumstances += fmt::format(", rank {}", process.record.rank);
  page.line(0, {{fmt::format("#{} {}: ", index + 1, name(finding.facts.severity)),
                 style_of(finding.facts.severity)},
                {trace::name(finding.facts.kind), Style::Strong},
                {circumstances}});
}

void write_event(Page& page, const Finding& finding, const Event& event) {
  if (event.thread.id == 0 && event.stack->frames.empty()) return;
  const bool crashed = finding.is(Kind::Crash) && event.role == Role::Call;
  const std::string how = event.function.empty() || crashed ? "" : " with " + event.function;
  page.gap();
  page.line(
      kIndent,
      {{verb_of(finding, event.role), Style::Strong},
       {fmt::format("{} {} {}:", how, crashed ? "in" : "by", describe(event.thread, *finding.process))}});
  write_stack(page, *event.stack, finding.facts.severity == Severity::Note ? kOwnFramesOfNote : kOwnFrames);
}

void write_threads(Page& page, const Finding& finding) {
  std::set<std::pair<uint32_t, uint32_t>> told;
  for (const Event& event : finding.events) {
    const Thread& thread = event.thread;
    if (thread.created_at->frames.empty() || !told.emplace(thread.pid, thread.id).second) continue;
    const std::string creator = thread.creator != 0 ? fmt::format(" by thread {}", thread.creator) : "";
    page.paragraph(kIndent,
                   fmt::format("{} was created{} in {}.", capitalized(describe(thread, *finding.process)),
                               creator, describe_site(page, *thread.created_at)));
  }
}

std::string links_of(const Finding& finding) {
  if (finding.related.empty()) return "";
  std::vector<std::string> numbers;
  for (const size_t index : finding.related) numbers.push_back(fmt::format("#{}", index + 1));
  const std::string list = join_some(numbers, kRelatedNamed);
  return finding.is(Kind::Crash) ? fmt::format(" The heap was damaged before that: see {}.", list)
                                 : fmt::format(" Blocks from this site are also the subject of {}.", list);
}

void write_entry(Page& page, const Finding& finding, size_t index) {
  page.gap();
  write_heading(page, finding, index);
  std::string text = summary_of(finding) + links_of(finding);
  if (finding.other_threads) text += " It also happened with other threads.";

  page.paragraph(kIndent, text);
  for (const Event& event : finding.events) write_event(page, finding, event);
  page.gap();
  write_threads(page, finding);
  page.paragraph(kIndent, usual_cause(finding), {"Usual cause: ", Style::Strong});
}

void write_handoff_line(Page& page, const Finding& finding) {
  const auto side = [&](Role role) {
    const Event* event = finding.event(role);
    if (event == nullptr) return std::string("an unknown place");
    return fmt::format("{} (thread {})", describe_site(page, *event->stack), event->thread.id);
  };
  page.line(kIndent, {{counted(finding.count, "block"), Style::Strong},
                      {fmt::format(": {} -> {}", side(Role::Alloc), side(Role::Free))},
                      {finding.other_threads ? ", other threads too" : "", Style::Faint}});
}

}  // namespace

void write_findings(Page& page, const Report& report) {
  std::vector<const Finding*> handoffs;
  size_t handoff_entries = 0;
  for (size_t index = 0; index < report.findings().size(); ++index) {
    const Finding& finding = report.findings()[index];
    const bool is_note = finding.is(Kind::CrossThreadFree) && finding.facts.severity == Severity::Note;
    if (is_note && (finding.standing == Standing::Steady || ++handoff_entries > kHandoffEntries)) {
      handoffs.push_back(&finding);
    } else {
      write_entry(page, finding, index);
    }
  }
  if (handoffs.empty()) return;
  page.gap();
  page.line(0, {{"Hand-offs", Style::Note},
                {" (cross-thread-free notes, allocated -> freed: legal, and usually meant)"}});
  for (size_t i = 0; i < std::min(handoffs.size(), kHandoffLines); ++i)
    write_handoff_line(page, *handoffs[i]);
  if (handoffs.size() > kHandoffLines) {
    page.line(kIndent, {{fmt::format("... and {} more; --format json lists all",
                                     with_commas(handoffs.size() - kHandoffLines)),
                         Style::Faint}});
  }
}

}  // namespace whofreed::report
