#include "analyzer/live_memory.h"

#include "analyzer/findings/bug_key.h"
#include "analyzer/findings/resolve.h"

namespace whofreed::report {
namespace {

class LiveSums {
 public:
  // With one snapshot there is nothing to compare, and so no growth.
  void add(const RawSiteUse& use, const std::optional<Event>& alloc, bool is_only_snapshot) {
    const trace::SiteUse& record = use.record;
    Sum& sum = sums_[{use.allocator, alloc ? site_key(*alloc->stack) : ""}];
    sum.blocks.allocator = use.allocator;
    if (record.latest.bytes >= sum.largest) {
      sum.largest = record.latest.bytes;
      sum.blocks.alloc = alloc;
    }
    add_to(sum.blocks.first, is_only_snapshot ? record.latest : record.first);
    add_to(sum.blocks.previous, is_only_snapshot ? record.latest : record.previous);
    add_to(sum.blocks.latest, record.latest);
    sum.blocks.rises = std::max(sum.blocks.rises, is_only_snapshot ? 0 : record.rises);
  }

  [[nodiscard]] std::vector<LiveBlocks> largest_first() const {
    std::vector<LiveBlocks> all;
    all.reserve(sums_.size());
    for (const auto& [key, sum] : sums_) all.push_back(sum.blocks);
    std::stable_sort(all.begin(), all.end(),
                     [](auto& a, auto& b) { return a.latest.bytes > b.latest.bytes; });
    return all;
  }

 private:
  struct Sum {
    LiveBlocks blocks;
    uint64_t largest = 0;
  };

  static void add_to(trace::Usage& sum, const trace::Usage& part) {
    sum.blocks += part.blocks;
    sum.bytes += part.bytes;
  }

  std::map<std::pair<std::string, std::string>, Sum> sums_;
};

}  // namespace

LiveMemory live_memory_of(const std::vector<const Process*>& processes, Symbolizer& symbolizer) {
  LiveMemory memory;
  LiveSums allocators;
  LiveSums sites;
  for (const Process* process : processes) {
    const uint64_t taken = process->snapshots.taken;
    if (taken == 0) continue;
    ++memory.processes;
    if (taken > memory.snapshots.taken) memory.snapshots = process->snapshots;
    for (const RawSiteUse& use : process->site_uses) {
      if (use.event) {
        sites.add(use, resolve_event(*use.event, *process, symbolizer), taken == 1);
      } else {
        allocators.add(use, std::nullopt, taken == 1);
      }
    }
  }
  memory.allocators = allocators.largest_first();
  memory.sites = sites.largest_first();
  return memory;
}

}  // namespace whofreed::report
