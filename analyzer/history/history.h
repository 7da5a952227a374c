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

// Reads each history once. The first findings gain their stories, and an other-rank pointer its allocation,
// also from a process that is not among the `chosen`.
History read_history(const Trace& trace, const std::vector<const Process*>& chosen,
                     std::vector<Finding>& findings, Symbolizer& symbolizer);

}  // namespace whofreed::report
