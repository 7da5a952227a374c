#include "analyzer/jobs/job.h"

#include <tuple>

#include "analyzer/jobs/rank_ends.h"
#include "common/rank.h"

namespace whofreed::report {
namespace {

// A run can hold several jobs, one after another or one inside another. Only their sizes tell them apart.
std::vector<Job> split_into_jobs(const Trace& trace) {
  using Level = std::pair<std::string_view, bool>;
  std::map<Level, uint32_t> largest;
  for (const Process& process : trace.processes) {
    if (!process.has_rank()) continue;
    uint32_t& size = largest[{process.run, process.has_inner_rank()}];
    size = std::max({size, process.record.world_size, static_cast<uint32_t>(process.rank()) + 1});
  }
  std::vector<Job> jobs;
  std::map<std::pair<Level, uint32_t>, size_t> index;
  for (const Process& process : trace.processes) {
    if (!process.has_rank()) continue;
    const Level level{process.run, process.has_inner_rank()};
    const bool knows_size = process.record.world_size > static_cast<uint32_t>(process.rank());
    const uint32_t size = knows_size ? process.record.world_size : largest[level];
    const auto [entry, is_new] = index.try_emplace({level, size}, jobs.size());
    if (is_new) jobs.push_back({process.run, level.second, size});
    jobs[entry->second].processes.push_back(&process);
  }
  return jobs;
}

// Under `mpirun whofreed run`, each rank makes a report of its own.
bool is_seen_from_one_rank(const Job& job, const Trace& trace) {
  const Process& first = *job.processes.front();
  return trace.is_one_launch &&
         std::any_of(trace.launches.begin(), trace.launches.end(), [&](const Launch& launch) {
           return !launch.is_launcher && launch.pid == first.pid && launch.host == first.host;
         });
}

void find_absent_ranks(Job& job) {
  const RankList chosen(job.processes.back()->chosen_ranks);
  for (int rank = 0; rank < static_cast<int>(job.size); ++rank) {
    if (std::binary_search(job.recorded.begin(), job.recorded.end(), rank)) continue;
    (chosen.contains(rank) ? job.missing : job.not_chosen).push_back(rank);
  }
}

}  // namespace

std::vector<Job> jobs_of(const Trace& trace, Symbolizer& symbolizer) {
  std::vector<Job> jobs = split_into_jobs(trace);
  for (Job& job : jobs) {
    job.recorded = ranks_of(job.processes);
    if (!is_seen_from_one_rank(job, trace)) find_absent_ranks(job);
    job.ends = rank_ends_of(job.processes, symbolizer);
  }
  return jobs;
}

std::set<const Process*> dragged_down(const std::vector<Job>& jobs) {
  std::set<const Process*> processes;
  for (const Job& job : jobs) {
    for (const RankEnd& end : job.ends) {
      if (end.blame == Blame::Consequence) processes.insert(end.processes.begin(), end.processes.end());
    }
  }
  return processes;
}

}  // namespace whofreed::report
