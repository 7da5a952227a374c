#include "analyzer/trace/family.h"

#include <algorithm>
#include <tuple>

namespace whofreed::report {
namespace {

using trace::RankSource;

bool knows_better(const Process& source, const Process& heir) {
  if (!source.has_rank() || source.run != heir.run) return false;
  return !heir.has_rank() || (source.record.rank_source == RankSource::Mpi &&
                              heir.record.rank_source == RankSource::Launcher && !heir.uses_mpi());
}

void inherit(const Process& source, Process& heir) {
  if (!knows_better(source, heir)) return;
  heir.record.rank = source.record.rank;
  heir.record.world_size = source.record.world_size;
  heir.record.rank_source = source.record.rank_source;
}

}  // namespace

void inherit_ranks(Trace& trace) {
  std::map<std::tuple<std::string_view, uint32_t, uint64_t>, const Process*> later_images;
  std::for_each(trace.processes.rbegin(), trace.processes.rend(), [&](Process& image) {
    const Process*& later = later_images[{image.host, image.pid, image.record.start_ticks}];
    if (later != nullptr) inherit(*later, image);
    later = &image;
  });
  // Pids are reused, so a parent is the latest process to have had its pid.
  std::map<std::pair<std::string_view, uint32_t>, const Process*> latest;
  for (Process& process : trace.processes) {
    const auto parent = latest.find({process.host, process.record.parent_pid});
    if (parent != latest.end()) inherit(*parent->second, process);
    latest[{process.host, process.pid}] = &process;
  }
}

}  // namespace whofreed::report
