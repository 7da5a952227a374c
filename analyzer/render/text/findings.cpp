#include <fmt/core.h>

#include "analyzer/findings/bug_key.h"
#include "analyzer/findings/explain.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/history.h"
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
constexpr size_t kLeakEntries = 8;
constexpr size_t kLeakLines = 20;
constexpr size_t kRelatedNamed = 8;

Style style_of(Severity severity) {
  if (severity == Severity::Error) return Style::Error;
  return severity == Severity::Warning ? Style::Warning : Style::Note;
}

std::string_view verb_of(const Finding& finding, Role role) {
  if (finding.is(Kind::DoubleFree) && role == Role::BadFree) return "Freed again";
  if (finding.is(Kind::Leak) && role == Role::Free) return "Reclaimed";
  if (finding.is(Kind::UnevenSize)) return "Asked for";
  if (finding.is(Kind::FreeInFlight) && role == Role::Call) return "The request was started";
  if (finding.is(Kind::DoubleFree) && role == Role::Free) {
    return finding.facts.detail == trace::Detail::EndedInBulk ? "Ended" : "First freed";
  }
  return pick(role, {"Freed", "Freed", "Allocated", "Called", "The address's earlier block was freed",
                     "The address's earlier block was allocated", "The next block was allocated"});
}

// " in ./app (pid 7)", " on ranks 1-63, as in ./app (pid 7), rank 2"
std::string whereabouts(const Finding& finding) {
  const Process& process = *finding.process;
  const Ranks ranks = ranks_of(finding.processes);
  std::string spread;
  if (ranks.size() > 1) {
    spread = fmt::format(" on {}, as", describe(ranks));
  } else if (finding.processes.size() > 1) {
    spread = fmt::format(" in {}, first", counted(finding.processes.size(), "process"));
  }
  return fmt::format("{} in {}{}", spread, describe(process), rank_suffix(process));
}

void write_heading(Page& page, const Finding& finding, size_t index) {
  const bool sums_up = finding.is(Kind::Leak) || finding.is(Kind::UnevenSize);
  std::string circumstances;
  if (!sums_up && !finding.is(Kind::Crash) && !finding.is(Kind::GpuError))
    circumstances = fmt::format(" {} {:#x}", gives_handles(finding.allocator) ? "of handle" : "at",
                                finding.facts.address);
  if (finding.is_indirect_leak()) circumstances = " (indirect)";
  if (!finding.is_on_heap()) circumstances += fmt::format(" ({})", finding.allocator);
  if (finding.count > 1 && !sums_up) circumstances += fmt::format(", {} times", with_commas(finding.count));
  circumstances += whereabouts(finding);
  page.line(0, {{fmt::format("#{} {}: ", index + 1, name(finding.facts.severity)),
                 style_of(finding.facts.severity)},
                {trace::name(finding.facts.kind), Style::Strong},
                {circumstances}});
}

// What is in bold, and what leads from there to the thread.
std::pair<std::string_view, std::string> title_of(const Finding& finding, const Event& event) {
  if (event.role == Role::Call && finding.is_failed_call()) {
    return {finding.facts.call_state == trace::CallState::Threw ? "The call that threw"
                                                                : "The call that was running",
            fmt::format(", {}, by", event.function)};
  }
  if (event.role == Role::Fault || (event.role == Role::Call && finding.is(Kind::Crash)))
    return {"Crashed", " in"};
  if (event.role == Role::Call && finding.is_access()) return {finding.is_read() ? "Read" : "Written", " by"};
  if (event.role == Role::Call && !finding.is(Kind::FreeInFlight))
    return {"The call", fmt::format(", {}, by", event.function)};
  return {verb_of(finding, event.role),
          event.function.empty() ? " by" : fmt::format(" with {} by", event.function)};
}

// The stack of a fault inside an MPI or GPU call shows that call too.
bool is_repeated_by_fault(const Finding& finding, const Event& event) {
  const Event* fault = finding.event(Role::Fault);
  return event.role == Role::Call && finding.called_api() != Api::None && fault != nullptr &&
         site_frame(*fault->stack) == site_frame(*event.stack);
}

void write_event(Page& page, const Finding& finding, const Event& event) {
  if ((event.thread.id == 0 && event.stack->frames.empty()) || is_repeated_by_fault(finding, event)) return;
  const auto [title, how] = title_of(finding, event);
  page.gap();
  page.line(kIndent, {{title, Style::Strong}, {fmt::format("{} {}:", how, describe_thread(finding, event))}});
  page.stack(*event.stack,
             finding.facts.severity == Severity::Note && !finding.lead ? kOwnFramesOfNote : kOwnFrames);
}

void write_threads(Page& page, const Finding& finding) {
  std::set<std::pair<uint32_t, uint32_t>> told;
  for (const Event& event : finding.events) {
    const Thread& thread = event.thread;
    if (thread.created_at->frames.empty() || !told.emplace(thread.pid, thread.id).second) continue;
    const std::string creator = thread.creator != 0 ? fmt::format(" by thread {}", thread.creator) : "";
    page.paragraph(
        kIndent, fmt::format("{} was created{} in {}.", capitalized(describe_thread(finding, event)), creator,
                             describe_site(page.display(), *thread.created_at)));
  }
}

constexpr std::string_view kSameSiteLink = " Blocks from this site are also the subject of {}.";

std::string_view link_sentence(const Finding& from, const Finding& to) {
  if (!from.is(Kind::Crash)) return to.is_failed_call() ? " For the crash, see {}." : kSameSiteLink;
  if (to.is(Kind::CrossThreadFree)) {
    return " Before that, threads freed blocks of this pool that they did not own. Start with the latest: "
           "see {}.";
  }
  if (to.is(Kind::GpuError)) return " For the GPU calls that failed, see {}.";
  if (to.is(Kind::UnevenSize)) return " The ranks asked for very different sizes before that: see {}.";
  if (to.has_buffer() || to.is(Kind::FreeInFlight)) return " A call had a bad buffer before that: see {}.";
  return to.event(Role::BadFree) != nullptr ? " The pool was given a bad free before that: see {}."
                                            : " The heap was damaged before that: see {}.";
}

std::string links_of(const Finding& finding, const Report& report) {
  std::map<std::string_view, std::vector<std::string>> numbers;
  for (const size_t index : finding.related) {
    numbers[link_sentence(finding, report.findings()[index])].push_back(fmt::format("#{}", index + 1));
  }
  std::string text;
  for (const auto& [sentence, list] : numbers) {
    const size_t unlisted = sentence == kSameSiteLink ? finding.unlisted_errors : 0;
    text += fmt::format(fmt::runtime(sentence), join_some(list, kRelatedNamed, unlisted));
  }
  return text;
}

void write_handoff_line(Page& page, const Finding& finding) {
  const auto side = [&](Role role) {
    const Event* event = finding.event(role);
    if (event == nullptr) return std::string("an unknown place");
    return fmt::format("{} (thread {})", describe_site(page.display(), *event->stack), event->thread.id);
  };
  page.line(kIndent, {{counted(finding.count, "block"), Style::Strong},
                      {finding.is_on_heap() ? "" : " of " + finding.allocator},
                      {fmt::format(": {} -> {}", side(Role::Alloc), side(Role::Free))},
                      {finding.other_threads ? ", other threads too" : "", Style::Faint}});
}

void write_small_leaks(Page& page, const std::vector<const Finding*>& leaks) {
  if (leaks.empty()) return;
  page.gap();
  page.line(0, {{"More leaks", Style::Warning}});
  write_some(page, leaks, kLeakLines, [&](const Finding* leak) {
    page.line(kIndent,
              {{bytes_in_blocks(leak->leaked_bytes, leak->count), Style::Strong},
               {fmt::format(" of {}{}: {}", leak->allocator, leak->is_indirect_leak() ? ", indirect" : "",
                            describe_site(page.display(), leak->event(Role::Alloc)))}});
  });
}

}  // namespace

void write_leak_totals(Page& page, const Report& report) {
  std::map<bool, trace::Usage> totals;
  for (const Finding& leak : report.findings()) {
    if (!leak.is(Kind::Leak) || !leak.is_on_heap()) continue;
    totals[leak.is_indirect_leak()].blocks += leak.count;
    totals[leak.is_indirect_leak()].bytes += leak.leaked_bytes;
  }
  if (totals.empty()) return;
  std::vector<std::string> parts;
  parts.reserve(totals.size());
  for (const auto& [is_indirect, total] : totals) {
    parts.push_back(bytes_in_blocks(total.bytes, total.blocks) + (is_indirect ? " indirectly" : " directly"));
  }
  page.gap();
  page.line(0, {{"Leaked on the heap", Style::Warning}, {": " + join_some(parts)}});
}

void write_entry(Page& page, const Report& report, size_t index) {
  const Finding& finding = report.findings()[index];
  page.gap();
  write_heading(page, finding, index);
  std::string text = summary_of(finding) + links_of(finding, report);
  if (finding.other_threads) text += " It also happened with other threads.";

  page.paragraph(kIndent, text);
  write_changed_bytes(page, finding);
  for (const Event& event : finding.events) write_event(page, finding, event);
  if (finding.gpu) write_gpu_context(page, *finding.gpu);
  if (finding.story && (!finding.is(Kind::CrossThreadFree) || finding.lead))
    write_story(page, *finding.story, finding);
  page.gap();
  write_threads(page, finding);
  page.paragraph(kIndent, usual_cause(finding), {"Usual cause: ", Style::Strong});
  if (finding.rerun) write_rerun(page, *finding.rerun);
}

void write_findings(Page& page, const Report& report) {
  std::vector<const Finding*> handoffs;
  std::vector<const Finding*> small_leaks;
  size_t handoff_entries = 0;
  size_t leak_entries = 0;
  for (size_t index = 0; index < report.findings().size() && !page.is_full(); ++index) {
    const Finding& finding = report.findings()[index];
    const bool is_note = finding.is(Kind::CrossThreadFree) && finding.facts.severity == Severity::Note;
    // A pool has no quarantine to expose a stale user, so its hand-offs may be the only sign of one.
    const bool is_plain = finding.standing == Standing::Steady && !finding.is_in_pool();
    if (is_note && (is_plain || ++handoff_entries > kHandoffEntries) && !finding.lead) {
      handoffs.push_back(&finding);
    } else if (finding.is(Kind::Leak) && ++leak_entries > kLeakEntries) {
      small_leaks.push_back(&finding);
    } else {
      write_entry(page, report, index);
    }
  }
  write_small_leaks(page, small_leaks);
  write_leak_totals(page, report);
  if (handoffs.empty()) return;
  page.gap();
  page.line(0, {{"Hand-offs", Style::Note},
                {" (cross-thread-free notes, allocated -> freed: legal, and usually meant)"}});
  write_some(page, handoffs, kHandoffLines,
             [&](const Finding* handoff) { write_handoff_line(page, *handoff); });
}

}  // namespace whofreed::report
