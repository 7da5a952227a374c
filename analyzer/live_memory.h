// What the snapshots saw: live blocks by allocator and by code site, summed over processes.
#pragma once

#include <optional>
#include <vector>

#include "analyzer/findings/finding.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// At each process's first, previous and latest snapshot.
struct LiveBlocks {
  std::string allocator;
  std::optional<Event> alloc;  // of a site's stack with the most bytes; none for a whole allocator
  trace::Usage first;
  trace::Usage previous;
  trace::Usage latest;
  uint64_t rises = 0;  // the most of any one stack

  [[nodiscard]] int64_t since_first() const { return static_cast<int64_t>(latest.bytes - first.bytes); }
  [[nodiscard]] int64_t since_previous() const { return static_cast<int64_t>(latest.bytes - previous.bytes); }
};

struct LiveMemory {
  size_t processes = 0;                // that have taken a snapshot
  trace::Snapshots snapshots;          // of the one that has taken most
  std::vector<LiveBlocks> allocators;  // both with the most bytes first
  std::vector<LiveBlocks> sites;
};

LiveMemory live_memory_of(const std::vector<const Process*>& processes, Symbolizer& symbolizer);

}  // namespace whofreed::report
