// Tells the rank that failed first from those that it took down. docs/findings.md gives the rules.
#pragma once

#include "analyzer/jobs/job.h"

namespace whofreed::report {

// `processes` are those of one job, in the order in which they started.
std::vector<RankEnd> rank_ends_of(const std::vector<const Process*>& processes, Symbolizer& symbolizer);

// Whether it ended with MPI still in use.
bool skipped_finalize(const Process& process);

}  // namespace whofreed::report
