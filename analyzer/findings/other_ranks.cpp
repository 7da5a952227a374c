#include "analyzer/findings/other_ranks.h"

namespace whofreed::report {
namespace {

class HeapIndex {
 public:
  explicit HeapIndex(const Trace& trace) {
    for (const Process& process : trace.processes) {
      if (!process.has_rank() || process.ending.how == Ending::How::Exec) continue;
      for (const auto& range : process.heap_ranges) entries_.push_back({range, &process});
    }
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.range.start < b.range.start; });
    uint64_t reach = 0;
    for (Entry& entry : entries_) entry.reach = reach = std::max(reach, entry.range.end);
  }

  [[nodiscard]] std::vector<const Process*> owners(uint64_t address) const {
    std::vector<const Process*> found;
    auto entry = std::make_reverse_iterator(std::partition_point(
        entries_.begin(), entries_.end(), [&](const Entry& e) { return e.range.start <= address; }));
    for (; entry != entries_.rend() && entry->reach > address; ++entry) {
      if (entry->range.end > address) found.push_back(entry->process);
    }
    return found;
  }

 private:
  struct Entry {
    trace::HeapRanges::Range range;
    const Process* process = nullptr;
    uint64_t reach = 0;  // the highest end up to here
  };
  std::vector<Entry> entries_;
};

bool is_in_own_heap(const Finding& finding) {
  const auto& ranges = finding.process->heap_ranges;
  return std::any_of(ranges.begin(), ranges.end(), [&](const auto& range) {
    return range.start <= finding.facts.address && finding.facts.address < range.end;
  });
}

}  // namespace

void find_other_ranks(std::vector<Finding>& occurrences, const Trace& trace) {
  const HeapIndex heaps(trace);
  for (Finding& finding : occurrences) {
    const Process& freer = *finding.process;
    if (!finding.is_wild_free() || !freer.has_rank() || is_in_own_heap(finding)) continue;
    std::vector<const Process*> owners = heaps.owners(finding.facts.address);
    std::erase_if(owners, [&](const Process* owner) {
      return owner->run != freer.run || owner->rank() == freer.rank();
    });
    if (owners.empty()) continue;
    finding.facts.where = trace::Where::OtherRank;
    finding.owner_ranks = ranks_of(owners);
  }
}

}  // namespace whofreed::report
