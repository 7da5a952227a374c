// What --history adds to a report.
#pragma once

#include <optional>

#include "analyzer/history/memory.h"
#include "analyzer/history/story.h"

namespace whofreed::report {

struct ProcessHistory {
  const Process* process = nullptr;
  HistorySpan span;
  uint64_t events = 0;
};

struct History {
  std::vector<ProcessHistory> processes;
  std::optional<MemoryOverTime> memory;  // if there are any
  std::vector<std::string> problems;
};

// Reads each history once. The first findings gain their stories, and an other-rank pointer its allocation.
History read_history(std::vector<const Process*> processes, std::vector<Finding>& findings,
                     Symbolizer& symbolizer);

}  // namespace whofreed::report
