// The ends of ranks in words, for every format.
#pragma once

#include "analyzer/findings/vocabulary.h"
#include "analyzer/jobs/job.h"

namespace whofreed::report {

constexpr std::string_view name(Blame blame) {
  return pick(blame,
              {"first-failure", "failure", "consequence", "unknown", "interrupted", "running", "normal"});
}

// "ranks 1-3 died of SIGSEGV inside MPI_Bcast"
std::string what_happened(const RankEnd& end);

// The same as a sentence or two, with what it has to do with the end of the job.
std::string summary_of(const RankEnd& end);

}  // namespace whofreed::report
