// Sets of ranks, and how they are written.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "analyzer/trace/model.h"

namespace whofreed::report {

// Sorted, each once.
using Ranks = std::vector<int>;

template <typename Processes>
Ranks ranks_of(const Processes& processes) {
  std::set<int> ranks;
  for (const Process* process : processes) {
    if (process->has_rank()) ranks.insert(process->rank());
  }
  return {ranks.begin(), ranks.end()};
}

// "rank 3", "ranks 0,4-7", "5,000 ranks (1,3,5,7,9,11,13,15,...)"
std::string describe(const Ranks& ranks);

// ", rank 3", or nothing.
std::string rank_suffix(const Process& process);

}  // namespace whofreed::report
