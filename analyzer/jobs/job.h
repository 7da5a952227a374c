// The ranks that were started together, and how each of them ended.
#pragma once

#include <optional>

#include "analyzer/findings/finding.h"
#include "analyzer/jobs/ranks.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// What a rank's end has to do with that of its job, in the order of the report.
enum class Blame {
  FirstFailure,
  Failure,  // a later one of its own making
  Consequence,
  Unknown,      // no end was recorded, and no rank failed
  Interrupted,  // the launcher, the terminal or a scheduler ended it before any rank failed
  Running,
  Normal,
};

// Ranks that ended in the same way at the same place.
struct RankEnd {
  Blame blame{};
  const Process* process = nullptr;  // the first to end
  std::optional<Event> call;         // its MPI_Abort, or the MPI call that it was in
  std::set<const Process*> processes;
  Ranks ranks;
  bool others_vanished = false;  // some ranks of the job recorded no end
};

struct Job {
  std::string run;
  bool inner = false;                     // ranked by an inner launcher, such as torchrun
  uint32_t size = 0;                      // at least the highest rank plus 1
  std::vector<const Process*> processes;  // in the order in which they started
  std::vector<RankEnd> ends;
  Ranks recorded;
  Ranks missing;
  Ranks not_chosen;  // left out by --ranks
};

std::vector<Job> jobs_of(const Trace& trace, Symbolizer& symbolizer);

// The processes that aborted only because another rank had failed.
std::set<const Process*> dragged_down(const std::vector<Job>& jobs);

}  // namespace whofreed::report
