#include "analyzer/render/text/history.h"

#include <fmt/core.h>

#include "analyzer/coverage.h"
#include "analyzer/findings/explain.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

constexpr size_t kOwnFramesOfLife = 8;
constexpr size_t kPeakRows = 12;

// `shown` is null for the short form.
void write_life_event(Page& page, size_t indent, const Process& process, std::string_view verb,
                      const LifeEvent& event, std::set<const Stack*>* shown) {
  const Event& call = event.call;
  const bool with_stack = shown != nullptr && shown->insert(call.stack).second;
  page.line(indent,
            {{fmt::format("{:>12}  ", time_in(process, event.time)), Style::Faint},
             {verb, Style::Strong},
             {fmt::format(" {} by {}{}", call.function.empty() ? "an unknown function" : call.function,
                          describe(call.thread, process),
                          with_stack ? ":" : " in " + describe_site(page.display(), *call.stack))}});
  if (with_stack) page.stack(*call.stack, kOwnFramesOfLife);
}

void write_life(Page& page, size_t indent, const Story& story, const Life& life,
                std::set<const Stack*>* shown) {
  const Process& process = *story.process;
  const uint64_t offset = story.address - life.address;
  page.line(indent,
            {{fmt::format("Life {}", with_commas(life.number)), Style::Strong},
             {fmt::format(": {} at {:#x} ({}){}", counted(life.size, "byte"), life.address, life.allocator,
                          offset != 0 ? fmt::format(", with the address at offset {}", offset) : "")}});
  const auto remark = [&](std::string_view text) {
    page.line(indent, {{fmt::format("{:>12}  {}", "", text), Style::Faint}});
  };
  if (life.began) {
    write_life_event(page, indent, process, "allocated with", *life.began, shown);
  } else {
    remark(story.span.is_trimmed || process.record.forked != 0 ? "allocated before the history begins"
                                                               : "its allocation is not in the history");
  }
  if (life.failed_release)
    write_life_event(page, indent, process, "kept by a failed", *life.failed_release, shown);
  if (life.ended) {
    write_life_event(page, indent, process,
                     pick(life.ended->change, {"", "freed with", "ended in bulk with", "found gone at"}),
                     *life.ended, shown);
  } else {
    remark(life.is_displaced ? "its end was not seen: a later block lies over it" : "not freed");
  }
}

std::string caveats_of(const Story& story) {
  std::string text;
  if (story.life_count > story.lives.size())
    text += fmt::format(" The last {} are shown.", with_commas(story.lives.size()));
  if (story.later_lives != 0)
    text += fmt::format(" Not counted: {} after this.", with_commas(story.later_lives));
  if (story.span.is_trimmed)
    text += fmt::format(" The history begins at {}.", time_in(*story.process, story.span.from));
  if (story.span.has_gaps) text += " Some events are missing from the history.";
  return text;
}

std::string lives_counted(uint64_t count) { return with_commas(count) + (count == 1 ? " life" : " lives"); }

}  // namespace

std::string time_in(const Process& process, uint64_t time) {
  const uint64_t microseconds =
      (std::max(time, process.record.started_at) - process.record.started_at) / 1000;
  return fmt::format("{}.{:06} s", microseconds / 1'000'000, microseconds % 1'000'000);
}

void write_story(Page& page, const Story& story, const Finding& finding) {
  const bool is_own = story.process == finding.process;
  page.gap();
  page.paragraph(2,
                 fmt::format("{:#x} had {} {}.{}", story.address, lives_counted(story.life_count),
                             is_own ? "up to this, at " + time_in(*story.process, finding.facts.time)
                                    : "in " + describe(*story.process) + rank_suffix(*story.process),
                             caveats_of(story)),
                 {"History: ", Style::Strong});
  for (const Life& life : story.lives) write_life(page, 4, story, life, nullptr);
  if (story.life_count + story.later_lives > story.lives.size())
    page.line(
        4, {{fmt::format("`whofreed history TRACE {:#x}` tells the others.", story.address), Style::Faint}});
}

void write_whole_story(Page& page, const Story& story, std::set<const Stack*>& shown) {
  page.gap();
  page.line(0, {{fmt::format("{:#x} had {}", story.address, lives_counted(story.life_count)), Style::Strong},
                {fmt::format(" in {}{}.{}", describe(*story.process), rank_suffix(*story.process),
                             caveats_of(story))}});
  for (const Life& life : story.lives) {
    page.gap();
    write_life(page, 2, story, life, &shown);
  }
}

void write_history(Page& page, const History& history) {
  if (!history.memory) return;
  uint64_t events = 0;
  bool is_trimmed = false;
  for (const ProcessHistory& each : history.processes) {
    events += each.events;
    is_trimmed |= each.span.is_trimmed;
  }
  page.gap();
  page.table(fmt::format("History ({}{})", is_trimmed ? "the last " : "", counted(events, "event")),
             {{history.processes.size() > 1 ? "peak of a process" : "peak", 19}, {"after", 12}});
  const uint64_t start = history.processes.front().process->record.started_at;
  write_some(
      page, history.memory->allocators, page.room_for(kPeakRows), [&](const AllocatorMemory& allocator) {
        page.row(2, allocator.name,
                 {byte_size(allocator.peak_bytes), duration(std::max(allocator.peak_at, start) - start)});
      });
}

}  // namespace whofreed::report
