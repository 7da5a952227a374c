#include "analyzer/history/lookup.h"

#include "analyzer/history/each_history.h"
#include "analyzer/prose.h"
#include "analyzer/render/json/parts.h"
#include "analyzer/render/text/history.h"
#include "analyzer/render/text/sections.h"
#include "analyzer/render/text/terminal_page.h"

namespace whofreed::report {
namespace {

constexpr size_t kLivesInAll = 100'000;
constexpr size_t kFewestLives = 8;

// The errors that were recorded on the address, or on a block that held it.
std::vector<const trace::Finding*> errors_in(const Story& story) {
  std::vector<const trace::Finding*> errors;
  for (const RawFinding& finding : story.process->findings) {
    const trace::Finding& facts = finding.record;
    if (facts.severity == trace::Severity::Error &&
        (facts.address == story.address || story.address - facts.block < facts.size))
      errors.push_back(&facts);
  }
  return errors;
}

}  // namespace

Lookup::Lookup(const Trace& trace, std::vector<const Process*> processes, uint64_t address, size_t last,
               const SymbolSearch& search)
    : address_(address), symbolizer_(search), notices_(trace.file_problems) {
  is_partial_ = std::erase_if(processes, [](const Process* process) { return process->history.empty(); }) > 0;
  if (processes.empty()) throw std::runtime_error("the trace has no history; record it with --history");
  std::stable_sort(processes.begin(), processes.end(),
                   [](const Process* a, const Process* b) { return a->rank() < b->rank(); });
  size_t room = kLivesInAll;
  const auto read = [&](const Process& process, HistoryReader& reader) {
    Lives lives(address, last != 0 ? last : std::max(room, kFewestLives));
    for (BlockEvent event; reader.next(event);) lives.see(event);
    ++searched_;
    is_partial_ |= reader.span().is_trimmed || reader.span().has_gaps;
    if (lives.count() == 0) return;
    stories_.push_back(std::move(tell_stories({&lives}, process, reader, symbolizer_).front()));
    room -= std::min(room, stories_.back().lives.size());
  };
  const std::vector<std::string> problems = read_histories(processes, read, address);
  if (searched_ == 0) throw std::runtime_error(problems.front());
  is_partial_ |= !problems.empty();
  notices_.insert(notices_.end(), problems.begin(), problems.end());
  notices_.insert(notices_.end(), symbolizer_.problems().begin(), symbolizer_.problems().end());
}

void Lookup::write_text(const Display& display, Output& out) const {
  TerminalPage page(display, out);
  const std::string where =
      stories_.size() < searched_
          ? fmt::format("{} of {}", with_commas(stories_.size()), counted(searched_, "process"))
          : counted(searched_, "process");
  page.line(0,
            {{"whofreed: "},
             {has_lives() ? fmt::format("blocks held {:#x} in {}", address_, where)
                          : fmt::format("no block held {:#x} in {}", address_, counted(searched_, "process")),
              Style::Strong},
             {is_partial_ ? "; the history is not whole" : "", Style::Warning}});
  write_list(page, 2, notices_);
  std::set<const Stack*> shown;
  for (const Story& story : stories_) {
    write_whole_story(page, story, shown);
    page.gap();
    for (const trace::Finding* error : errors_in(story)) {
      page.line(2, {{fmt::format("{:>12}  ", time_in(*story.process, error->time)), Style::Faint},
                    {trace::name(error->kind), Style::Error},
                    {" was recorded; `whofreed report` explains it"}});
    }
  }
}

void Lookup::write_json(Output& out) const {
  JsonStacks stacks;
  const auto process_json = [&](const Story& story) {
    Json json = story_json(story, stacks);
    json["errors"] = array_of(errors_in(story), [](const trace::Finding* error) {
      return Json{{"kind", trace::name(error->kind)}, {"time", error->time}};
    });
    return json;
  };
  JsonWriter json(out);
  json.begin_object();
  json.put_fields({{"schema", 1},
                   {"address", hex(address_)},
                   {"searched", searched_},
                   {"whole", !is_partial_},
                   {"notices", notices_}});
  json.put_array("processes", stories_, process_json);
  json.end();
}

}  // namespace whofreed::report
