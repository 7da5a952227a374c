#include "analyzer/history/history.h"

#include "analyzer/history/each_history.h"

namespace whofreed::report {
namespace {

constexpr size_t kFindingsWithStories = 256;
constexpr size_t kLivesInStory = 8;
// Of all processes together, which bounds the memory of a large job.
constexpr size_t kIntervalsInAll = size_t{1} << 20;

uint64_t subject_address(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  if (facts.block != 0) return facts.block;
  const bool names_memory = finding.event(trace::Role::BadFree) != nullptr ||
                            facts.detail == trace::Detail::FaultAddress || finding.has_buffer();
  return names_memory ? facts.address : 0;
}

bool is_asked(const Process& process, const Finding& finding) {
  if (finding.owner_ranks.empty()) return &process == finding.process && subject_address(finding) != 0;
  return process.run == finding.process->run &&
         std::binary_search(finding.owner_ranks.begin(), finding.owner_ranks.end(), process.rank());
}

// How well a life explains a pointer that came from its process.
auto fitness(const Life& life, const Finding& finding) {
  const bool was_live = !life.is_displaced && (!life.ended || life.ended->time >= finding.facts.time);
  return std::tuple(life.began.has_value(), life.address == finding.facts.address, was_live);
}

const Life* best_life(const Story& story, const Finding& finding) {
  const auto best = std::max_element(story.lives.rbegin(), story.lives.rend(), [&](auto& a, auto& b) {
    return fitness(a, finding) < fitness(b, finding);
  });
  return best != story.lives.rend() ? &*best : nullptr;
}

void offer_story(Finding& finding, Story story) {
  const Life* offered = best_life(story, finding);
  if (offered == nullptr) return;
  if (!finding.story || fitness(*best_life(*finding.story, finding), finding) < fitness(*offered, finding))
    finding.story = std::make_shared<const Story>(std::move(story));
}

void add_owners_allocation(Finding& finding) {
  const Life& life = *best_life(*finding.story, finding);
  if (!life.began) return;
  finding.events.push_back(life.began->call);
  finding.events.back().process = finding.story->process;
  finding.facts.block = life.address;
  finding.facts.size = life.size;
}

// The findings that want to know what one process's history tells of their address.
class Inquiries {
 public:
  Inquiries(const Process& process, std::span<Finding> findings) : process_(process) {
    for (Finding& finding : findings) {
      if (!is_asked(process, finding)) continue;
      // The clocks of two hosts may differ by more than a pointer takes to travel.
      const bool has_moment = process.host == finding.process->host && finding.facts.time != 0;
      askers_.push_back(&finding);
      watched_.push_back(&lives_.emplace_back(subject_address(finding), kLivesInStory,
                                              has_moment ? finding.facts.time : UINT64_MAX));
    }
  }

  [[nodiscard]] const std::vector<Lives*>& watched() const { return watched_; }

  // Once `watched` have seen all that `reader` had.
  void answer(const HistoryReader& reader, Symbolizer& symbolizer) const {
    std::vector<Story> stories = tell_stories(watched_, process_, reader, symbolizer);
    for (size_t index = 0; index < stories.size(); ++index)
      offer_story(*askers_[index], std::move(stories[index]));
  }

 private:
  const Process& process_;
  std::vector<Finding*> askers_;
  std::deque<Lives> lives_;
  std::vector<Lives*> watched_;
};

}  // namespace

History read_history(const Trace& trace, const std::vector<const Process*>& chosen,
                     std::vector<Finding>& findings, Symbolizer& symbolizer) {
  const std::span first_findings = std::span(findings).first(std::min(findings.size(), kFindingsWithStories));
  const std::set<const Process*> counted(chosen.begin(), chosen.end());
  std::vector<const Process*> needed;
  for (const Process& process : trace.processes) {
    const auto asks = [&](const Finding& finding) { return is_asked(process, finding); };
    if (!process.history.empty() &&
        (counted.contains(&process) || std::any_of(first_findings.begin(), first_findings.end(), asks)))
      needed.push_back(&process);
  }
  if (needed.empty()) return {};
  const size_t intervals = std::clamp<size_t>(kIntervalsInAll / needed.size(), 1, MemoryOverTime::kIntervals);
  History history;
  std::vector<MemoryOverTime> memories;
  history.problems = read_histories(needed, [&](const Process& process, HistoryReader& reader) {
    const Inquiries inquiries(process, first_findings);
    AddressWatcher addresses(inquiries.watched());
    MemoryWatcher memory(reader, intervals);
    uint64_t count = 0;
    for (BlockEvent event; reader.next(event); ++count) {
      addresses.see(event);
      memory.see(event);
    }
    inquiries.answer(reader, symbolizer);
    if (!counted.contains(&process)) return;
    memories.push_back(memory.finish());
    history.processes.push_back({&process, reader.span(), count});
  });
  for (Finding& finding : first_findings) {
    if (finding.story && !finding.owner_ranks.empty()) add_owners_allocation(finding);
  }
  if (!memories.empty()) history.memory = sum_of(memories);
  return history;
}

}  // namespace whofreed::report
